"""Messages for tests."""


def user(text, **more):
    return {"role": "user", "content": text, **more}


def assistant(text, **more):
    return {"role": "assistant", "content": text, **more}


def call(id, name, arguments):
    function = {"name": name, "arguments": arguments}
    return assistant(None, tool_calls=[{"id": id, "type": "function", "function": function}])


def result(id, text, **more):
    return {"role": "tool", "tool_call_id": id, "content": text, **more}


def filler(count, start=0):
    return [assistant(f"Routine item number {n} went well.") for n in range(start, start + count)]


def texts(found):
    return [hit.text for hit in found.hits]
