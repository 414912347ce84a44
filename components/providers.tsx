"use client";
import { useTranslations } from "next-intl";
import { ThemeProvider, useTheme } from "next-themes";
import { Tooltip } from "radix-ui";
import { type ReactNode, useEffect } from "react";
import { Toaster } from "sonner";
import { SWRConfig } from "swr";
import { type ApiError, api } from "./api";
import { setServerTexts } from "./server-text";

const swr = {
  fetcher: (path: string) => api(path),
  // A page that is opened right after a change must show it.
  dedupingInterval: 0,
  shouldRetryOnError: ({ status }: ApiError) => status === 0 || status >= 500,
};

interface Props {
  /** For inline scripts, from the page's Content-Security-Policy. */
  nonce: string | undefined;
  serverTexts: Record<string, string>;
  children: ReactNode;
}

export function Providers({ nonce, serverTexts, children }: Props): ReactNode {
  useEffect(() => setServerTexts(serverTexts), [serverTexts]);
  return (
    <ThemeProvider nonce={nonce} attribute="class" disableTransitionOnChange>
      <SWRConfig value={swr}>
        <Tooltip.Provider delayDuration={300}>{children}</Tooltip.Provider>
        <Toasts />
      </SWRConfig>
    </ThemeProvider>
  );
}

function Toasts(): ReactNode {
  return (
    <Toaster
      containerAriaLabel={useTranslations("common")("notifications")}
      position="top-center"
      theme={useTheme().resolvedTheme === "dark" ? "dark" : "light"}
    />
  );
}
