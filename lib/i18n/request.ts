import { getRequestConfig } from "next-intl/server";
import messages from "@/messages/en.json";

declare module "next-intl" {
  interface AppConfig {
    Messages: typeof messages;
  }
}

export default getRequestConfig(async () => ({ locale: "en", messages }));
