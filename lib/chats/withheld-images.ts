// As with text: an image that the inlets took out of a message stays out when later turns' inlets overlook it.
import { hash } from "node:crypto";
import { isObject } from "@/lib/core/json";
import type { ContentPart, Message } from "@/lib/sdk/types";

const urlOf = ({ image_url }: ContentPart): string | undefined =>
  isObject(image_url) ? String(image_url.url) : undefined;

function imagesIn(messages: Message[]): string[] {
  return messages.flatMap(({ content }) =>
    Array.isArray(content) ? content.flatMap((part) => urlOf(part) ?? []) : [],
  );
}

const fingerprint = (url: string): string => hash("sha256", url, "base64url");

/** Takes the images with these fingerprints out of `messages`, in place, unless `again` has them too. */
export function removeImages(messages: Message[], fingerprints: string[], again?: Message): void {
  if (!fingerprints.length) return;
  const resent = imagesIn(again ? [again] : []).map(fingerprint);
  const withheld = fingerprints.filter((one) => !resent.includes(one));
  for (const message of messages) {
    if (!Array.isArray(message.content)) continue;
    const kept = message.content.filter((part) => !withheld.includes(fingerprint(urlOf(part) ?? "")));
    message.content = kept.length ? kept : "";
  }
}

/** The fingerprints of the images of `asked` that are not in `messages`. */
export function missingImages(asked: Message, messages: Message[]): string[] {
  const own = imagesIn([asked]);
  const left = own.length ? imagesIn(messages) : [];
  return own.filter((url) => !left.includes(url)).map(fingerprint);
}
