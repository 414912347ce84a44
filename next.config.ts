import type { NextConfig } from "next";
import createNextIntlPlugin from "next-intl/plugin";

const config: NextConfig = {
  agentRules: false,
  allowedDevOrigins: ["127.0.0.1"],
  devIndicators: false,
  experimental: { agentUpgrade: false },
  poweredByHeader: false,
  // Toolkits and filters share their ids, and all that is done to one of them.
  rewrites: async () => [{ source: "/api/v1/tools/id/:rest*", destination: "/api/v1/functions/id/:rest*" }],
  // Open WebUI's clients call routes such as /api/v1/functions/ and do not all follow redirects.
  skipTrailingSlashRedirect: true,
  // `npm test` checks types; a first start need not wait for that.
  typescript: { ignoreBuildErrors: true },
};

export default createNextIntlPlugin("./lib/i18n/request.ts")(config);
