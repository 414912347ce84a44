// As with text: an image that the inlets took out of a message stays out when later turns' inlets overlook it.
import { hash } from "node:crypto";
import { isObject } from "@/lib/core/json";
import type { ContentPart, Message } from "@/lib/sdk/types";
import { sinceLastReply } from "./history";

const urlOf = ({ image_url }: ContentPart): string | undefined =>
  isObject(image_url) ? String(image_url.url) : undefined;

function imagesIn(messages: Message[]): string[] {
  return messages.flatMap(({ content }) =>
    Array.isArray(content) ? content.flatMap((part) => urlOf(part) ?? []) : [],
  );
}

/** Those since the last reply. A copy further back says nothing of what the inlets made of this turn's. */
function latestImages(messages: Message[]): string[] {
  return imagesIn(sinceLastReply(messages));
}

const fingerprint = (url: string): string => hash("sha256", url, "base64url");
const copies = (urls: string[], url: string): number => urls.filter((one) => one === url).length;

function removeImages(messages: Message[], fingerprints: string[]): void {
  if (!fingerprints.length) return;
  for (const message of messages) {
    if (!Array.isArray(message.content)) continue;
    const kept = message.content.filter((part) => !fingerprints.includes(fingerprint(urlOf(part) ?? "")));
    message.content = kept.length ? kept : "";
  }
}

/**
 * `given` is what the inlets get, and `withheld` has the fingerprints of what they took out before: of
 * earlier messages, and of this turn's if it is asked again. The function that this makes takes those out of
 * what the inlets leave, in place, and gives the fingerprints of the images that this turn's message has lost.
 */
export function imageWithholder(
  given: Message[],
  withheld: { earlier: string[]; current: string[] },
): (messages: Message[]) => string[] {
  const [own, before] = [imagesIn(given.slice(-1)), latestImages(given)];
  return (messages) => {
    removeImages(messages, withheld.current);
    const after = latestImages(messages);
    const isLost = (url: string): boolean => copies(after, url) < copies(before, url);
    if (withheld.earlier.length) {
      // An image that is sent again, and that the inlets now let through, may stay.
      const passed = own.filter((url) => !isLost(url)).map(fingerprint);
      removeImages(
        messages,
        withheld.earlier.filter((one) => !passed.includes(one)),
      );
    }
    return own.filter(isLost).map(fingerprint);
  };
}
