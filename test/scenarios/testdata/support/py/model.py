import json
import os
from urllib.request import Request, urlopen


def ask(name, replies, more=""):
    """Ask the scripted provider, and apologise for any error, as many applications do."""
    url = os.environ.get("OPENAI_BASE_URL", "https://api.provider.test/v1") + "/chat/completions"
    body = {"model": "mock", "messages": [{"role": "user", "content": f"[[{name}:{replies}]]{more}"}]}
    headers = {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "Content-Type": "application/json"}
    try:
        with urlopen(Request(url, json.dumps(body).encode(), headers)) as reply:
            return json.load(reply)["choices"][0]["message"]["content"]
    except Exception:
        return "Sorry, try again later."
