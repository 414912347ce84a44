import { createContext } from "react";

export interface Outgoing {
  /** Absent to have a message answered again. */
  content?: string;
  attachments?: string[];
  /** The places of the edited message's attachments to leave out. */
  detach?: number[];
  /** The message that is edited, or the reply to write again. */
  replaces?: string;
}

export interface ChatActions {
  send(message: Outgoing): Promise<void>;
  showBranch(messageId: string): Promise<unknown>;
  /** Runs an admin's action on a reply. */
  press(buttonId: string, messageId: string): Promise<unknown>;
}

/** Absent while a reply is being written. Only a message's buttons use it, so that its text is not drawn again. */
export const Actions = createContext<ChatActions | undefined>(undefined);
