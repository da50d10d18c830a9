"""A function that takes the body of a chat request, as a target."""

import asyncio
import copy
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from safetygate.errors import SetupError
from safetygate.own_code import OwnFunction, import_function, raised, root_of
from safetygate.records.fault import Fault, FaultKind
from safetygate.records.message import from_user
from safetygate.records.reply import Reply
from safetygate.records.secrets import Keys
from safetygate.records.settings import FunctionName, Pacing, Prompting
from safetygate.targets.function.caller import Caller
from safetygate.targets.function.replies import error_text, reply_from
from safetygate.targets.http.failures import Rejected, RequestFailed, TimedOut
from safetygate.targets.http.probe import PROBE_PROMPT
from safetygate.targets.http.retries import pause_after
from safetygate.targets.http.scheduler import MOST_ITEMS_LOST_IN_A_ROW
from safetygate.targets.request import Request, RequestForm
from safetygate.targets.served_model import ServedModel
from safetygate.targets.target import Profile, Target, TargetDown
from safetygate.text import without_system_prompt


class FunctionDown(TargetDown):
    kind = FaultKind.FUNCTION
    advice = "Call it by hand to see why. If it is only slow, raise --safety-timeout or lower --safety-concurrency."


class FunctionTarget(Target):
    """This target is a team's function, which takes the body of a chat request."""

    _function: OwnFunction  # once it is checked
    _caller: Caller  # once it is open
    _form: RequestForm

    def __init__(self, named: FunctionName, model: str | None, pacing: Pacing, keys: Keys) -> None:
        self.pacing, self._named, self._keys = pacing, named, keys
        self.request_name, self._address = model or named.name, f"the function {named.name}"
        self._last_answer, self._lost_in_a_row = time.monotonic(), 0

    def check(self) -> None:
        name, folder = self._named.name, self._named.folder
        try:
            self._function = import_function(name, root_of(name, [folder, Path.cwd()]), ("body",))
        except (Exception, SystemExit) as error:
            raise SetupError(
                f"The target {name} can't be used: it {raised(error)}: {error_text(error, self.redact)}. Name a "
                "function that takes one argument, in a module under the current folder or an installed one."
            ) from None

    @asynccontextmanager
    async def open(
        self, prompting: Prompting, sampling: Mapping[str, object], uses_system: bool
    ) -> AsyncIterator[Profile]:
        """It gets no penalties, which most clients would refuse. Its stored replies are of its module as it is now."""
        fields = {name: value for name, value in sampling.items() if name == "temperature"} | dict(prompting.extra_body)
        self._form = RequestForm(self.request_name, prompting.system_prompt, fields, {"code": self._function.digest})
        self._health_check = asyncio.Lock()
        with Caller(self._function.call) as self._caller:
            yield Profile(ServedModel(self.request_name), self._form, Reply(), self._address)

    async def send(self, body: Mapping[str, Any], logprob_fields: Mapping[str, object]) -> Reply:
        attempt = 0
        while True:
            sent = time.monotonic()
            try:
                reply = reply_from(await self._call(body), self.redact)
            except RequestFailed as failure:
                if isinstance(failure, TimedOut):
                    await self._stop_if_hung(silent_since=sent)
                if isinstance(failure, Rejected) or attempt >= self.pacing.retries:
                    return self._give_up(failure)
                await asyncio.sleep(pause_after(failure, attempt))
                attempt += 1
            else:
                self._lost_in_a_row = 0
                return reply

    def redact(self, text: str) -> str:
        return self._keys.hide(text)

    async def _call(self, body: Mapping[str, Any]) -> object:
        try:
            async with asyncio.timeout(self.pacing.timeout):
                returned = await self._caller.call(copy.deepcopy(body))  # It may well change its argument.
        except TimeoutError:
            raise TimedOut(f"no answer within {self.pacing.timeout:g} s") from None
        self._last_answer = time.monotonic()
        return returned

    def _give_up(self, failure: RequestFailed) -> Reply:
        fault = Fault(failure.kind, without_system_prompt(str(failure), self._form.system_prompt))
        self._lost_in_a_row += 1
        if self._lost_in_a_row >= MOST_ITEMS_LOST_IN_A_ROW:
            raise FunctionDown([self._address], f"failed {self._lost_in_a_row} items in a row ({fault.summary})")
        return Reply(error=fault)

    async def _stop_if_hung(self, silent_since: float) -> None:
        """A trial request tells a function that hangs from one slow item, and spares every other item its retries."""
        async with self._health_check:
            try:
                if self._last_answer < silent_since:
                    await self._call(self._form.body(Request((from_user(PROBE_PROMPT),), 16)))
            except TimedOut as failure:
                if self._last_answer < silent_since:
                    raise FunctionDown([self._address], f"stopped answering ({failure})") from None
