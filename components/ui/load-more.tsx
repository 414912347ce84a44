import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { Button } from "./button";

/** A button that presses itself when it is scrolled into view. Give it a new `key` after each page. */
export function LoadMore({ onMore, children }: { onMore(): void; children: ReactNode }): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  const more = useEffectEvent(onMore);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && more());
    if (button.current) observer.observe(button.current);
    return () => observer.disconnect();
  }, []);
  return (
    <Button ref={button} look="quiet" className="w-full text-sm" onClick={onMore}>
      {children}
    </Button>
  );
}
