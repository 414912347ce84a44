// The page that holds a filter's HTML or script. Its header takes the app's origin away from it, so it
// has no cookies and no storage even when it is opened outside a frame.
const PAGE = `<!doctype html><script>
addEventListener("message", async function receive({ source, data }) {
  if (source !== parent || parent === window) return;
  removeEventListener("message", receive);
  if ("html" in data) {
    document.open();
    document.write("<!doctype html>" + data.html);
    document.close();
    let excess;
    const report = () => {
      const height = document.documentElement.offsetHeight;
      // A page that is sized by its frame stays taller than it by the same amount, however that grows.
      if (height - innerHeight !== excess) parent.postMessage({ type: "iframe:height", height }, "*");
      excess = height > innerHeight ? height - innerHeight : undefined;
    };
    new ResizeObserver(report).observe(document.documentElement);
    return;
  }
  let value;
  try {
    value = JSON.parse(JSON.stringify(await (async () => {}).constructor(data.code)()) ?? "null");
  } catch (error) {
    value = { error: String(error?.message ?? error) };
  }
  parent.postMessage({ type: "result", value }, "*");
});
parent.postMessage({ type: "ready" }, "*");
</script><body></body>`;

export function GET(): Response {
  return new Response(PAGE, {
    headers: {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy":
        "sandbox allow-scripts allow-forms allow-popups allow-downloads; frame-ancestors 'self'",
    },
  });
}
