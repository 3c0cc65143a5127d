"""WhatsApp through Twilio, as the contract suite meets it."""

from tests.harness.stand_in import StandIn
from tests.harness.whatsapp import HOOK, FakeTwilio, signature


class WhatsApp(StandIn):
    name, member, other, stranger = "whatsapp", "+15551230011", "+15551230012", "+15551230099"

    def __init__(self, world):
        super().__init__(world)
        self.api = FakeTwilio(world.clock.now, lambda: world.web)
        self.seen, self.faults = self.api.seen, self.api.faults
        self._serving = self.api.serving()

    async def __aenter__(self):
        await self._serving.__aenter__()
        self.settings = self.api.settings | {"WHATSAPP_ALLOW": f"{self.member},{self.other}"}
        return self

    async def __aexit__(self, *error):
        return await self._serving.__aexit__(*error)

    def is_quiet(self):
        return not self.api.busy and self.world.rests(self.name)

    async def write(self, text, user=None, *, file=None, **fields):
        is_document = file and not file.media_type.startswith(("image/", "audio/"))
        form = self.api.take_in(user or self.member, text or (file.name if is_document else ""), file, **fields)
        await self.repeat(form)
        return form

    async def repeat(self, message):
        answer = await self.api.post(message)
        assert answer is None or answer[0] == 200

    async def press(self, seen, label):
        if seen.payloads is None:
            return await self.write(str(seen.buttons.index(label) + 1), seen.to)
        return await self.write(label, seen.to, **self.tap_fields(seen, label))

    def tap_fields(self, seen, label):
        payload = seen.payloads[seen.buttons.index(label)]
        return {"ButtonText": label, "ButtonPayload": payload, "OriginalRepliedMessageSid": seen.sid}

    async def forge(self, text):
        form = {"MessageSid": "SM" + "9" * 32, "From": f"whatsapp:{self.member}", "Body": text}
        for headers in ({}, {"X-Twilio-Signature": signature(HOOK, form, "a guess")}):
            assert (await self.api.post(form, headers=headers))[0] == 403
