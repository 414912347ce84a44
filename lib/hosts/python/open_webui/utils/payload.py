from sluice_host.channel import Json


def convert_payload_openai_to_ollama(openai_payload: Json) -> Json:
    """Routers call this before they pick a local model. Sluice speaks OpenAI's format to those too."""
    return dict(openai_payload)
