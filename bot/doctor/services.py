"""Search and recall. The chat apps' checks are in their connectors, and the models' in `bot.models_check`."""

from bot.settings import Settings
from core.agent.model import ModelError
from core.clock import SystemClock
from core.errors import SourceError
from core.outside.fetcher import Fetcher
from core.outside.search import BRAVE, Engine
from core.recall.meaning.local import NOT_FETCHED


async def search(settings: Settings) -> str:
    async def no_private_hosts() -> list[str]:
        return []

    engine = Engine(settings.url("SEARCH_URL") or BRAVE, settings.get("BRAVE_API_KEY"))
    fetcher = Fetcher(no_private_hosts)
    try:
        await engine.search(fetcher, "weather")
    except SourceError as error:
        raise SourceError(f"{error} Check TROTH_SEARCH_URL and TROTH_BRAVE_API_KEY.") from None
    finally:
        await fetcher.close()
    return "The search engine answers."


async def recall(settings: Settings) -> str:
    embedder = settings.embedder(SystemClock(), may_fetch=False)
    if embedder is None:
        return "It goes by words alone, as TROTH_EMBEDDINGS is off."
    try:
        await embedder.ready(None)
    except ModelError as error:
        if str(error) != NOT_FETCHED:
            raise
        return "The first search fetches its model for meaning, as does troth download embeddings."
    finally:
        await embedder.close()
    return f"Meaning comes from {embedder.provider or 'a model on this machine'}, which answers."
