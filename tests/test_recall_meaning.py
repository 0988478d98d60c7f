"""Finding code by meaning, with a tiny model that knows a few synonyms, and with a real one."""

import json
import os
import re
import shutil
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file

from cm_guard.git.project import Project
from cm_guard.recall import DEFAULT_MODEL
from cm_guard.recall.meaning import model as models
from cm_guard.recall.meaning import ranking
from cm_guard.recall.search.code import relevant
from tests.world import fake_token

CODE = {
    "shop/auth.py": "def login(user, password):\n    return session_for(user, password)\n",
    "shop/refunds.py": "def refund(order):\n    return bank.pay_back(order.paid)\n",
    "shop/mail.py": "def send_email(address, body):\n    smtp.deliver(address, body)\n",
    "shop/images.py": "def resize_image(picture, width):\n    return picture.scale(width)\n",
    **{f"shop/other{n}.go": f"package shop\n\nfunc Other{n}() {{}}\n" for n in range(5)},
}
SYNONYMS = [("login", "登录"), ("refund", "reimburse"), ("parcel", "包裹")]
FOREIGN = ["zebra", "yak", "gnu", "okapi"]
NO_HUB = {"HF_HUB_OFFLINE": "1", "HF_HOME": "~/empty"}


@pytest.fixture
def tiny(tmp_path):
    """A BERT without layers, whose synonyms share a vector."""
    draw, folder = np.random.default_rng(0), tmp_path / "tiny model"
    others = set(re.findall("[a-z]+", str(CODE).lower())).difference(*SYNONYMS)
    groups = [("?",), *SYNONYMS, *((word,) for word in [*sorted(others), *FOREIGN])]
    words = [word for group in groups for word in group]
    vectors = {group: draw.normal(size=64) for group in groups}
    settings = {
        "config.json": {
            "model_type": "bert",
            "hidden_act": "gelu",
            "hidden_size": 64,
            "num_hidden_layers": 0,
            "num_attention_heads": 1,
            "layer_norm_eps": 1e-12,
        },
        "modules.json": [],
        "1_Pooling/config.json": {
            "pooling_mode_cls_token": False,
            "pooling_mode_mean_tokens": True,
        },
        "tokenizer.json": {
            "version": "1.0",
            "added_tokens": [],
            "pre_tokenizer": {"type": "Whitespace"},
            "model": {
                "type": "WordLevel",
                "vocab": {word: at for at, word in enumerate(words)},
                "unk_token": "?",
            },
        },
    }
    (folder / "1_Pooling").mkdir(parents=True)
    for name, content in settings.items():
        (folder / name).write_text(json.dumps(content), "utf-8")
    weights = {
        "word_embeddings.weight": [vectors[group] for group in groups for _ in group],
        "position_embeddings.weight": np.zeros((128, 64)),
        "token_type_embeddings.weight": np.zeros((1, 64)),
        "LayerNorm.weight": np.ones(64),
        "LayerNorm.bias": np.zeros(64),
    }
    tensors = {f"embeddings.{name}": np.array(own, np.float32) for name, own in weights.items()}
    save_file(tensors, folder / "model.safetensors")
    return folder


@pytest.fixture
def shop(project, tiny):
    project.commit(CODE)
    project.cm("init", f"--semantic={tiny}")
    return project


def shown(project, task):
    brief = project.cm("brief", "--task", task).stdout
    return [path for path in (*CODE, "post.py") if f"`{path}:" in brief]


def test_a_task_finds_code_that_shares_no_word_with_it(shop):
    assert shown(shop, "登录") == ["shop/auth.py"]
    assert shown(shop, "reimburse") == ["shop/refunds.py"]
    assert shown(shop, "smtp") == ["shop/mail.py"]


def test_a_task_of_which_the_code_knows_little_gets_no_code(shop, monkeypatch):
    monkeypatch.setattr("os.environ", shop.machine.env)
    project, task = Project.require(shop.root), " ".join(["reimburse", *FOREIGN])
    monkeypatch.setattr(ranking, "_ON_TOPIC", {0: 0.6})  # As in a project of some size.
    assert relevant(project, task, "", 5) == []
    assert relevant(project, "reimburse order", "", 5)[0].path == "shop/refunds.py"
    assert relevant(project, f"{task} `send_email`", "", 5)[0].path == "shop/mail.py"


def test_only_new_words_are_given_vectors_and_no_secret_is(shop, monkeypatch):
    monkeypatch.setattr("os.environ", shop.machine.env)
    asked, vectors = [], models.Model.vectors
    monkeypatch.setattr(
        models.Model, "vectors", lambda self, texts: asked.extend(texts) or vectors(self, texts)
    )
    shop.write({"post.py": f"def parcel():\n    send('{fake_token()}')\n"})
    found = relevant(Project.require(shop.root), "包裹", "", 5)
    assert [snippet.text for snippet in found] == ["def parcel():\n    send('[REDACTED]')"]
    assert "parcel" in asked and "refund" not in asked


@pytest.mark.parametrize("damaged", ["model.safetensors", "tokenizer.json", "config.json", None])
def test_without_its_model_a_brief_goes_by_words(shop, tiny, damaged):
    if damaged:
        (tiny / damaged).write_text("{")
    else:
        shutil.rmtree(tiny)
    assert shown(shop, "登录 refund") == ["shop/refunds.py"]


def test_damaged_vectors_are_made_again(shop):
    (file,) = shop.machine.store.rglob("words.npz")
    file.write_bytes(file.read_bytes()[:200])
    assert shown(shop, "登录") == ["shop/auth.py"]


def test_without_the_extra_a_brief_goes_by_words_and_init_says_why(shop):
    cm = "import sys; sys.modules['numpy'] = None; from cm_guard.cli import main; main()"
    brief = shop.run(sys.executable, "-c", cm, "brief", "--task", "登录 refund").stdout
    assert "refunds.py" in brief and "auth.py" not in brief
    refusal = shop.run(sys.executable, "-c", cm, "init", "--semantic", code=2).stderr
    assert "`semantic` extra" in refusal


def test_a_projects_own_files_cannot_choose_the_model(project, tiny):
    shutil.copytree(tiny, project.root / DEFAULT_MODEL)
    project.commit(CODE | {"team.gitconfig": f"[cm]\nmodel = {tiny}\n"})
    project.git("config", "include.path", "../team.gitconfig")
    assert shown(project, "登录") == []
    assert "could not be fetched" in project.cm("init", "--semantic", code=2, env=NO_HUB).stderr


def test_a_model_that_cannot_be_run_is_refused_and_the_old_one_stays(shop, tiny, tmp_path):
    other = shutil.copytree(tiny, shop.root / "models/other")
    (other / "config.json").write_text('{"model_type": "llama"}')
    for name, why in (("./models/other", "llama"), ("models/other", "./"), ("gone", "no folder")):
        assert why in shop.cm("init", f"--semantic={name}", code=2, env=NO_HUB).stderr
    assert shown(shop, "登录") == ["shop/auth.py"]


@pytest.mark.skipif("CM_TEST_MODELS" not in os.environ, reason="CM_TEST_MODELS allows downloads")
def test_a_real_model(project):
    name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    start = [0.0149, -0.0288, -0.0561]  # How sentence-transformers starts the vector of 用户登录.
    project.commit(CODE)
    project.cm("init", f"--semantic={name}", env={"HF_HOME": os.environ["CM_TEST_MODELS"]})
    assert shown(project, "用户登录流程") == ["shop/auth.py"]
    assert shown(project, "支持部分退款")[0] == "shop/refunds.py"
    folder = project.root / project.git("config", "cm.model").stdout.strip()
    assert models.load(folder).vectors(["用户登录"])[0, :3] == pytest.approx(start, abs=1e-3)
