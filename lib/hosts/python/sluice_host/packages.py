"""Packages that come with Open WebUI, and that filters therefore import without declaring them."""

_SAME_NAME = """
    aiocache aiofiles aiohttp anthropic anyio authlib bcrypt black boto3 chardet chromadb cryptography
    ddgs docx2txt fake_useragent fastapi ftfy httpx jinja2 jsonschema langchain_classic langchain_core
    langchain_text_splitters ldap3 loguru lxml markdown mcp numpy openai openpyxl orjson packaging pandas
    psutil pydantic_settings pydub pypdf pytz qrcode rank_bm25 redis regex requests sentence_transformers
    sqlalchemy starlette tiktoken transformers urllib3 validators xlrd youtube_transcript_api
"""

#: By import name. No other package is ever installed on the strength of an import.
SHIPPED: dict[str, str] = {name: name.replace("_", "-") for name in _SAME_NAME.split()} | {
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python-headless",
    "dateutil": "python-dateutil",
    "docx": "python-docx",
    "google.genai": "google-genai",
    "jwt": "pyjwt",
    "pptx": "python-pptx",
    "yaml": "pyyaml",
}
