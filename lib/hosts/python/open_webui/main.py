from .utils.chat import generate_chat_completion as generate_chat_completions

chat_completion = generate_chat_completions

__all__ = ["chat_completion", "generate_chat_completions"]
