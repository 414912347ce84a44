import clsx from "clsx";
import { Funnel, Sparkle, Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";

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

export function FilterIcon({ src, tool, className = "size-4" }: Props & { tool?: boolean }): ReactNode {
  const Fallback = tool ? Wrench : Funnel;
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
