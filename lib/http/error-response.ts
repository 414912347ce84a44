import type { SluiceError } from "@/lib/core/errors";
import type { JsonObject } from "@/lib/core/json";

const TYPES: Record<number, string> = {
  401: "authentication_error",
  403: "permission_error",
  429: "rate_limit_error",
};

/** Open WebUI's clients read `detail`, and OpenAI's read `error`. */
export function errorBody({ status, code, message, details }: SluiceError): JsonObject {
  return {
    detail: message,
    error: {
      message: details.filter ? `${details.filter.name}: ${message}` : message,
      type: TYPES[status] ?? (status < 500 ? "invalid_request_error" : "server_error"),
      code,
      ...details,
    },
  };
}

export function errorResponse(error: SluiceError): Response {
  const wait = error.details.retry_after;
  return Response.json(errorBody(error), {
    status: error.status,
    headers: wait ? { "retry-after": String(wait) } : {},
  });
}
