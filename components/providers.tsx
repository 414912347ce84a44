"use client";
import { ThemeProvider, useTheme } from "next-themes";
import { Tooltip } from "radix-ui";
import type { ReactNode } from "react";
import { Toaster } from "sonner";
import { SWRConfig } from "swr";
import { type ApiError, api } from "./api";

const swr = {
  fetcher: (path: string) => api(path),
  // A page that is opened right after a change must show it.
  dedupingInterval: 0,
  shouldRetryOnError: ({ status }: ApiError) => status === 0 || status >= 500,
};

export function Providers({ children }: { children: ReactNode }): ReactNode {
  return (
    <ThemeProvider attribute="class" disableTransitionOnChange>
      <SWRConfig value={swr}>
        <Tooltip.Provider delayDuration={300}>{children}</Tooltip.Provider>
        <Toasts />
      </SWRConfig>
    </ThemeProvider>
  );
}

function Toasts(): ReactNode {
  return <Toaster position="top-center" theme={useTheme().resolvedTheme === "dark" ? "dark" : "light"} />;
}
