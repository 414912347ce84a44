import clsx from "clsx";
import { Cable, Funnel, Sparkle, Wrench, Zap } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { FunctionType } from "@/lib/hosts/protocol";

interface Props {
  src: string | null | undefined;
  className?: string;
}

/** An icon that an admin named, or `fallback` if there is none or it does not load. */
function Picture({ src, className, fallback }: Props & { fallback: ReactNode }): ReactNode {
  const [failed, setFailed] = useState<string>();
  if (!src || src === failed || !/^(https?:\/\/|data:image\/)/i.test(src)) return fallback;
  return (
    // biome-ignore lint/performance/noImgElement: the server must not fetch it, as next/image would
    <img src={src} alt="" referrerPolicy="no-referrer" className={className} onError={() => setFailed(src)} />
  );
}

const FALLBACKS = { filter: Funnel, pipe: Cable, action: Zap, tool: Wrench };

export function FunctionIcon({
  src,
  type = "filter",
  className = "size-4",
}: Props & { type?: FunctionType }): ReactNode {
  const Fallback = FALLBACKS[type];
  // Most filters' icons are black line drawings, which a dark page would swallow.
  const drawing = /^data:image\/svg|\.svg(\?|$)/i.test(src ?? "");
  return (
    <Picture
      src={src}
      className={clsx("shrink-0 object-contain", drawing && "dark:hue-rotate-180 dark:invert", className)}
      fallback={<Fallback className={clsx("shrink-0", className)} />}
    />
  );
}

export function ModelIcon({ src, className = "size-6" }: Props): ReactNode {
  const fallback = (
    <span
      className={clsx(
        "grid shrink-0 place-items-center rounded-full bg-primary-soft text-primary",
        className,
      )}
    >
      <Sparkle className="size-[55%]!" />
    </span>
  );
  return (
    <Picture
      src={src}
      className={clsx("shrink-0 rounded-full object-cover", className)}
      fallback={fallback}
    />
  );
}
