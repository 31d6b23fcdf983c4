"""Whether a shell command failed, and what it printed. Most succeed, so this imports next to nothing."""

from navkg.failures.results import failed_unseen, from_copilot, from_gemini
from navkg.hook.hosts import Call, as_object, command_of, tail

_TAIL_BYTES = 4 * 1024 * 1024
_CODE_KEYS = ("exitCode", "exit_code")
_OUTPUT_KEYS = ("llmContent", "textResultForLlm", "text_result_for_llm", "output", "stdout", "stderr")


def ran_command(call: Call) -> tuple[str, str, bool] | None:
    """The command, its output without the host's own lines, and whether it failed. None if the user stopped it."""
    payload = call.payload
    if not call.is_shell or payload.get("is_interrupt"):
        return None
    command = command_of(call.arguments)
    if error := call.text("error", "error_message"):
        first, _, rest = error.partition("\n")
        return command, rest if first.startswith("Exit code ") else error, True
    output, code = _result(call)
    if code is None and call.host == "codex":
        code = _codex_exit_code(call.text("transcript_path"), call.text("tool_use_id"))
    has_exit_code = code is not None or call.host not in ("codex", "copilot", "cursor")  # the others name all but 0
    return command, output, bool(code) or failed_unseen(command, output, has_exit_code=has_exit_code)


def _result(call: Call) -> tuple[str, int | None]:
    keys = ("tool_response", "toolResult", "tool_result", "tool_output")
    result = next((call.payload[key] for key in keys if key in call.payload), None)
    # Only Cursor wraps its result in a string. Elsewhere such a string is JSON that the command printed.
    fields = as_object(result) if call.host == "cursor" or not isinstance(result, str) else {}
    texts = [text for key in _OUTPUT_KEYS if isinstance(text := fields.get(key), str)]
    output = "\n".join(texts) if texts or not isinstance(result, str) else result
    if call.host == "gemini":
        return from_gemini(output)
    if call.host == "copilot" and (ended := from_copilot(output)):
        return ended
    return output, next((code for key in _CODE_KEYS if isinstance(code := fields.get(key), int)), None)


def _codex_exit_code(transcript: str, call_id: str) -> int | None:
    """Its transcript has the command's record by now. That format is internal: any surprise means unknown."""
    for size in (_TAIL_BYTES // 64, _TAIL_BYTES):
        text = tail(transcript, size)
        if (at := text.rfind(f'"id":"{call_id}"'.encode(errors="replace"))) >= 0:
            line = text[text.rfind(b"\n", 0, at) + 1 :].partition(b"\n")[0]
            record = as_object(line.decode(errors="replace"))
            code = as_object(as_object(record.get("payload")).get("item")).get("exit_code")
            if isinstance(code, int):
                return code
    return None
