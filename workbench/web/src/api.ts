const token = new URLSearchParams(location.search).get("token") ?? "";

export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Calls the server, and throws an ApiError that is fit to show. */
export async function call<Answer>(method: string, request: object = {}): Promise<Answer> {
  const response = await fetch(`api/${method}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(request),
  }).catch(() => {
    throw new ApiError(0, "The server does not answer.");
  });
  if (!response.ok) throw new ApiError(response.status, (await response.text()).trim());
  return (await response.json()) as Answer;
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
