from typing import Any

from sluice_host import channel
from sluice_host.channel import Json
from sluice_host.records import ReadyList


def get_sources_from_items(
    request: Any,
    items: list[Json] | None,
    queries: list[str],
    embedding_function: object = None,
    k: int | None = None,
    reranking_function: object = None,
    k_reranker: object = None,
    r: object = None,
    hybrid_bm25_weight: object = None,
    hybrid_search: object = None,
    full_context: bool = False,
    user: object = None,
) -> list[Json]:
    """Searches as the turn's user, whoever `user` is, with Sluice's ranking. It may be awaited or not."""
    sources = ReadyList()
    for item in items or []:
        files = [{**item, "context": "full"} if full_context else item]
        chunks = channel.request_now(
            "retrieve", {"query": "\n".join(queries), "files": files, "k": k}, request
        )
        metadata = [
            {
                "source": one["fileId"],
                "file_id": one["fileId"],
                "name": one["name"],
                "page": one["page"] - 1 if "page" in one else None,
            }
            for one in chunks
        ]
        if chunks:
            texts, scores = [one["text"] for one in chunks], [one["score"] for one in chunks]
            sources.append({"source": item, "document": texts, "metadata": metadata, "distances": scores})
    return sources
