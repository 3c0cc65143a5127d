"""A scripted model behind OpenAI's protocol."""

import asyncio
import contextlib
import itertools
import json

from aiohttp import web

from tests.harness.stand_in import Upload

OGG = b"OggS\0\2" + bytes(20) + b"\1\x13OpusHead"  # how a voice note begins
_AUDIO = (".flac", ".m4a", ".mp3", ".mp4", ".mpeg", ".mpga", ".ogg", ".wav", ".webm")
_ids = itertools.count()


def call(name, **arguments):
    return {
        "id": f"call{next(_ids)}",
        "type": "function",
        "function": {"name": name, "arguments": json.dumps(arguments)},
    }


class FakeModel:
    """Each request takes the next of `script`, and then `otherwise`. An answer is an HTTP status or a list of steps:
    text to stream, a tool `call`, or an `asyncio.Event` to wait for. One step may stand alone."""

    def __init__(self):
        self.script = []
        self.otherwise = "Quite so."
        self.requests = []
        self.keys = []
        self.hanging = 0
        self.usage = None
        self.heard = "hello"  # what any recording says, or an HTTP status
        self.recordings = []  # `Upload`s
        self.spoken = []
        self.sound = OGG  # what any text sounds like
        self.speech_fault = None  # an HTTP status
        self.audio_requests = []  # of both kinds, without the recording

    @property
    def last(self):
        return self.requests[-1]["messages"]

    def hang(self):
        """Make the next request wait until the returned event is set."""
        release = asyncio.Event()
        self.script.append([release, self.otherwise])
        return release

    async def handle(self, request):
        with contextlib.suppress(ConnectionResetError):  # Troth was killed in mid-answer
            return await self._answer(request)
        return web.Response(status=499)

    async def _answer(self, request):
        self.requests.append(await request.json())
        self.keys.append(request.headers.get("Authorization"))
        answer = self.script.pop(0) if self.script else self.otherwise
        if callable(answer):
            answer = answer(self.requests[-1])
        if isinstance(answer, int):
            return _refuse(answer, f"no: {self.last[-1]['content']}")
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        calls = 0
        for step in answer if isinstance(answer, list) else [answer]:
            if isinstance(step, asyncio.Event):
                self.hanging += 1
                try:
                    await step.wait()
                finally:
                    self.hanging -= 1
            elif isinstance(step, str):
                await _send(response, {"role": "assistant", "content": step})
            else:
                name, arguments = step["function"]["name"], step["function"]["arguments"]
                first = step | {"index": calls, "function": {"name": name, "arguments": arguments[:5]}}
                await _send(response, {"role": "assistant", "tool_calls": [first]})
                await _send(response, {"tool_calls": [{"index": calls, "function": {"arguments": arguments[5:]}}]})
                calls += 1
        await _send(response, {}, "tool_calls" if calls else "stop", self.usage)
        await response.write(b"data: [DONE]\n\n")
        return response

    async def transcribe(self, request):
        form = dict(await request.post())
        recording = form.pop("file")
        with recording.file as file:
            self.recordings.append(Upload(recording.filename, recording.content_type, file.read(), is_voice=True))
        self._note(request, form)
        if not recording.filename.endswith(_AUDIO):
            return _refuse(400, "Invalid file format")
        return _refuse(self.heard, "no") if isinstance(self.heard, int) else web.json_response({"text": self.heard})

    async def speak(self, request):
        body = await request.json()
        self.spoken.append(body["input"])
        self._note(request, body)
        if not (body.get("voice") and 0 < len(body["input"]) <= 4096):
            return _refuse(400, "Invalid voice or input")
        return (
            _refuse(self.speech_fault, f"no: {body['input']}") if self.speech_fault else web.Response(body=self.sound)
        )

    def _note(self, request, fields):
        self.audio_requests.append(fields)
        self.keys.append(request.headers.get("Authorization"))


def _refuse(status, message):
    return web.json_response({"error": {"message": message}}, status=status)


async def _send(response, delta, finish=None, usage=None):
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    chunk = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "scripted", "choices": [choice]}
    await response.write(f"data: {json.dumps(chunk | {'usage': usage})}\n\n".encode())
