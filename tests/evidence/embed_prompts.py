"""Embed each prompt with all-MiniLM-L6-v2, in its ONNX form: embed_prompts.py TABLE.csv OUT.parquet

Needs onnxruntime, tokenizers<1 and huggingface_hub, which labelbudget does not install.
"""

import sys

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"

table, out = sys.argv[1:]
tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
tokenizer.enable_truncation(256)
tokenizer.enable_padding()
model = InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))

query = "select distinct prompt from read_csv(?, all_varchar = true) order by length(prompt), 1"
prompts = [prompt for (prompt,) in duckdb.execute(query, [table]).fetchall()]
vectors = []
for start in range(0, len(prompts), 64):
    batch = tokenizer.encode_batch(prompts[start : start + 64])
    ids, mask = np.array([e.ids for e in batch]), np.array([e.attention_mask for e in batch])
    tokens = model.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})
    sums = (tokens[0] * mask[..., None]).sum(axis=1)
    vectors += list(sums / np.linalg.norm(sums, axis=1, keepdims=True))
pq.write_table(pa.table({"prompt": prompts, "embedding": vectors}), out)
