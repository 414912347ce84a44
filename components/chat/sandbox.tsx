import { useTranslations } from "next-intl";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { isObject, type JsonObject } from "@/lib/core/json";

/** Without `allow-same-origin`, a frame cannot reach the app's page, cookies or storage. */
const RIGHTS = "allow-scripts allow-forms allow-popups allow-downloads";
const MAX_HEIGHT = 4000;
/** A script may start a download or a timer just before it returns. */
const LINGER_MS = 30_000;

/** Hands `content` to a frame of /sandbox when it is ready, and returns the function that stops listening. */
function talkTo(
  frame: HTMLIFrameElement,
  content: object | undefined,
  listen: (data: JsonObject) => void,
): () => void {
  const receive = ({ source, data }: MessageEvent): void => {
    if (source !== frame.contentWindow || !isObject(data)) return;
    if (data.type === "ready" && content) frame.contentWindow?.postMessage(content, "*");
    else listen(data);
  };
  addEventListener("message", receive);
  return () => removeEventListener("message", receive);
}

/** Runs a filter's script as the body of an async function, and gives what it returns. */
export function execute(code: string): Promise<unknown> {
  const frame = Object.assign(document.createElement("iframe"), { src: "/sandbox", hidden: true });
  frame.sandbox.value = RIGHTS;
  return new Promise((resolve) => {
    const stop = talkTo(frame, { code }, ({ type, value }) => {
      if (type !== "result") return;
      stop();
      setTimeout(() => frame.remove(), LINGER_MS);
      resolve(value);
    });
    document.body.append(frame);
  });
}

/** A filter's HTML, or the page at its URL. */
export function Embed({ content }: { content: string }): ReactNode {
  const frame = useRef<HTMLIFrameElement>(null);
  const url = /^\s*https?:\/\/\S+\s*$/i.test(content) ? content.trim() : undefined;
  const [height, setHeight] = useState(url ? 420 : 80);
  useEffect(() => {
    if (!frame.current) return;
    return talkTo(frame.current, url ? undefined : { html: content }, ({ type, height }) => {
      if (type === "iframe:height" && typeof height === "number") setHeight(Math.min(height, MAX_HEIGHT));
    });
  }, [content, url]);
  return (
    <iframe
      ref={frame}
      title={useTranslations("chat")("embed")}
      src={url ?? "/sandbox"}
      sandbox={RIGHTS}
      referrerPolicy="no-referrer"
      className="box-content min-h-10 w-[calc(100%-2px)] rounded-xl border bg-white"
      style={{ height }}
    />
  );
}
