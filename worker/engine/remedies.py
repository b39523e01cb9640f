"""What a failed job's message tells its reader to do."""

from reviewchain.schemas.errors import ErrorCode
from reviewchain.schemas.job import Failure

_REMEDIES: dict[str, str] = {
    ErrorCode.TIMEOUT: "If it happens again, raise the step's timeout and REVIEWCHAIN_TIME_BUDGET.",
    ErrorCode.RATE_LIMITED: "Wait until the provider is less busy, or run fewer calls at once.",
    ErrorCode.API_UNAVAILABLE: "Check the network, ANTHROPIC_BASE_URL and the provider's status.",
    ErrorCode.API_REJECTED: "Check CLAUDE_MODEL and REVIEWCHAIN_STRUCTURE_MODE: `reviewchain doctor --live`.",
    ErrorCode.AUTHENTICATION_FAILED: "Check ANTHROPIC_API_KEY: `reviewchain doctor --live`.",
    ErrorCode.SPEND_LIMIT: "Raise the account's spend limit, or add credit.",
    ErrorCode.INVALID_REPLY: "If it happens again, try another CLAUDE_MODEL.",
    ErrorCode.CUT_OFF: "If it happens again, send less, or try another CLAUDE_MODEL.",
    ErrorCode.REFUSED: "Check what was sent; `reviewchain status` shows the reply.",
    ErrorCode.OVER_BUDGET: "A replay has fresh budgets.",
    ErrorCode.WORKER_LOST: "Look in the workers' logs for a crash or a lack of memory.",
    ErrorCode.RENDER_FAILED: "Check the templates: `reviewchain doctor`. The replies are kept.",
    ErrorCode.REQUEST_EXPIRED: "It cannot be replayed without it.",
}


def explained(step: str, cause: Failure) -> str:
    remedy = _REMEDIES.get(cause.code, "Look in the worker's log for the cause.")
    return f"The {step} step failed. {cause.message.rstrip('.')}. {remedy}"


def job_failure(job_id: str, step: str, cause: Failure) -> Failure:
    message = f"{explained(step, cause)} To try again: `reviewchain replay {job_id}`"
    return Failure(code=cause.code, message=message)
