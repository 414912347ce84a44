import type { ConnectionForm } from "@/lib/providers/connections";

export const BLANK: ConnectionForm = {
  name: "",
  url: "",
  key: "",
  headers: {},
  local: false,
  enabled: true,
  prefix: "",
  model_ids: [],
  timeout: 300,
  stream_options: true,
  replay_reasoning: false,
};

const presets: Partial<ConnectionForm>[] = [
  { name: "OpenAI", url: "https://api.openai.com/v1" },
  { name: "Ollama", url: "http://localhost:11434/v1", local: true },
  { name: "LM Studio", url: "http://localhost:1234/v1", local: true },
  { name: "OpenRouter", url: "https://openrouter.ai/api/v1" },
  { name: "DeepSeek", url: "https://api.deepseek.com/v1", replay_reasoning: true },
  { name: "Gemini", url: "https://generativelanguage.googleapis.com/v1beta/openai" },
  { name: "Anthropic", url: "https://api.anthropic.com/v1", headers: { "anthropic-version": "2023-06-01" } },
];

export const PRESETS: ConnectionForm[] = presets.map((preset) => ({ ...BLANK, ...preset }));
