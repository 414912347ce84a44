/** A response that a browser saves under `name`. A stored page or drawing must not run as part of the app. */
export function download(name: string, type: string, body: BodyInit, caching = "no-store"): Response {
  return new Response(body, {
    headers: {
      "content-type": type,
      "content-disposition": `attachment; filename*=UTF-8''${Buffer.from(name).toString("hex").replace(/../g, "%$&")}`,
      "content-security-policy": "sandbox",
      "cache-control": caching,
    },
  });
}
