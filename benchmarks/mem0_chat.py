"""mem0 with no language model, behind the JSON mode's lines. benchmarks.speed runs it in mem0's own environment."""

import json
import os
import socket
import sys


def main(folder: str) -> None:
    os.environ.update(MEM0_TELEMETRY="False", ANONYMIZED_TELEMETRY="False", MEM0_DIR=folder)
    from mem0 import Memory

    # mem0 builds a client for a language model even when it uses none.
    with socket.create_server(("127.0.0.1", 0)) as unused:
        client = {"api_key": "none", "openai_base_url": f"http://127.0.0.1:{unused.getsockname()[1]}"}
        embedder = {"model": "sentence-transformers/all-MiniLM-L6-v2", "embedding_dims": 384}
        vectors = {"path": f"{folder}/qdrant", "on_disk": True, "embedding_model_dims": 384}
        memory = Memory.from_config(
            {
                "llm": {"provider": "openai", "config": client},
                "embedder": {"provider": "huggingface", "config": embedder},
                "vector_store": {"provider": "qdrant", "config": vectors},
                "history_db_path": f"{folder}/history.db",
            }
        )
        for said in map(json.loads, sys.stdin):
            if said["asks"]:
                reply = memory.search(said["say"], filters={"user_id": "me"})
            else:
                reply = memory.add(said["say"], user_id="me", infer=False)
            print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
