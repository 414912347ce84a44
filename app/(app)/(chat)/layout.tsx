import type { ReactNode } from "react";
import { Chat } from "@/components/chat/chat";

// The chat lives in the layout, so that it stays mounted when a new chat gets its address.
export default function ChatLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <>
      <Chat />
      {children}
    </>
  );
}
