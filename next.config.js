// Plain JavaScript, so that a start loads no compiler.

/** @type {import("next").NextConfig} */
const config = {
  agentRules: false,
  allowedDevOrigins: ["127.0.0.1"],
  devIndicators: false,
  experimental: { agentUpgrade: false },
  poweredByHeader: false,
  // Toolkits and filters share their ids, and all that is done to one of them.
  rewrites: async () => [
    { source: "/v1/chat/completions", destination: "/api/chat/completions" },
    { source: "/api/v1/tools/id/:rest*", destination: "/api/v1/functions/id/:rest*" },
  ],
  // Open WebUI's clients call routes such as /api/v1/functions/ and do not all follow redirects.
  skipTrailingSlashRedirect: true,
  // Without these two, Next would reach packages by symbolic links, which Sluice's own package cannot have.
  bundlePagesRouterDependencies: true,
  transpilePackages: ["shiki"],
  // `npm test` checks types; a first start need not wait for that.
  typescript: { ignoreBuildErrors: true },
};

/** @param {string} phase */
export default async function configure(phase) {
  if (phase === "phase-production-server") return config;
  const { default: createPlugin } = await import("next-intl/plugin");
  return createPlugin("./lib/i18n/request.ts")(config);
}
