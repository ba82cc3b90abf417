# Asks a running fuzzyforge for each answer, and uses the exported code when none is listening.
# It is written in what Godot 3 and 4 share.
#
#     var link = preload("res://fuzzy_link.gd").new("Guard", preload("res://brain.gd"))
#     var outputs: Array = link.evaluate([0.4, 12.0], "guard-1")

# The milliseconds to wait for the editor, and then before trying it again.
const TIMEOUT: int = 50
const RETRY: int = 1000
# So many requests are sent before their answers are read, so that neither side's buffer fills.
const BATCH: int = 200
const NEWLINE: int = 10

# Only a debug build tries to connect, unless you change this.
var enabled: bool = OS.is_debug_build()
# Why the editor last refused a request.
var error: String = ""
# All that the editor has found wrong with the requests. Each is reported when it first comes.
var warnings: Array = []

var _system: String
var _code: Object
var _port: int
var _peer: StreamPeerTCP = StreamPeerTCP.new()
var _next_try: int = 0
var _is_trying: bool = false
var _clock: Object = Engine.get_singleton("Time" if Engine.has_singleton("Time") else "OS")
# Godot 3 has this as a singleton, and Godot 4 as a class.
var _json: Object = (
	ClassDB.call("instantiate", "JSON")
	if ClassDB.has_method("instantiate")
	else Engine.get_singleton("JSON")
)


# `system` is the name in the editor, and `code` is the script exported from it.
func _init(system: String, code: Script, port: int = 7455) -> void:
	_system = system
	_code = code
	_port = port


func is_live() -> bool:
	return _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED


func evaluate(inputs: Array, agent: String = "", time: float = NAN) -> Array:
	return ask([inputs], [agent], time)[0].outputs


# Answers a frame's requests together, which is far quicker than one at a time. Each answer has
# `outputs`, and `decisions` with the label of each winner.
func ask(rows: Array, agents: Array = [], time: float = NAN) -> Array:
	var answers: Array = []
	for start in range(0, rows.size(), BATCH):
		var count: int = int(min(BATCH, rows.size() - start))
		var lines: Array = []
		if _connect():
			var requests: String = ""
			for index in range(start, start + count):
				requests += _request(rows[index], agents[index] if index < agents.size() else "", time)
			lines = _exchange(requests, count)
		for index in range(count):
			var answer: Dictionary = _read(lines[index]) if index < lines.size() else {}
			answers.append(answer if answer.size() > 0 else _work_out(rows[start + index]))
	return answers


func close() -> void:
	_peer.disconnect_from_host()
	_is_trying = false
	_next_try = _now() + RETRY


func _now() -> int:
	return _clock.call("get_ticks_msec")


# It never waits: until the connection is made, the exported code answers.
func _connect() -> bool:
	if not enabled or _now() < _next_try:
		return false
	if _peer.has_method("poll"):
		_peer.call("poll")
	var status: int = _peer.get_status()
	if status != StreamPeerTCP.STATUS_CONNECTED and status != StreamPeerTCP.STATUS_CONNECTING:
		if not _is_trying and _peer.connect_to_host("127.0.0.1", _port) == OK:
			_is_trying = true
		else:
			close()
	return is_live()


func _request(row: Array, agent: String, time: float) -> String:
	var inputs: String = ""
	for index in range(row.size()):
		var separator: String = "," if index > 0 else ""
		inputs += '%s"%s":%s' % [separator, _code.INPUT_NAMES[index].json_escape(), _number(row[index])]
	var fields: Array = [_system.json_escape(), agent.json_escape(), _number(time), inputs]
	return '{"system":"%s","agent":"%s","time":%s,"inputs":{%s}}\n' % fields


# JSON has no NaN. The editor refuses an input that is null, and the exported code answers.
func _number(value: float) -> String:
	return "%.15f" % value if abs(value) < INF else "null"


# A line for each request, or none at all.
func _exchange(requests: String, count: int) -> Array:
	# This is the way to a string's UTF-8 that both versions have. It starts with the length.
	var buffer: StreamPeerBuffer = StreamPeerBuffer.new()
	buffer.put_utf8_string(requests)
	buffer.seek(0)
	_peer.set_no_delay(true)
	if _peer.put_data(buffer.get_data(buffer.get_u32())[1]) == OK:
		var received: StreamPeerBuffer = StreamPeerBuffer.new()
		var deadline: int = _now() + TIMEOUT
		while is_live() and _now() < deadline:
			var size: int = _peer.get_available_bytes()
			if size <= 0 or received.put_data(_peer.get_data(size)[1]) != OK:
				OS.delay_usec(20)
			elif Array(received.data_array).count(NEWLINE) >= count:
				return Array(received.data_array.get_string_from_utf8().split("\n", false))
	close()
	return []


# Nothing if the line is no answer for this code.
func _read(line: String) -> Dictionary:
	var is_new: bool = _json.has_method("parse_string")
	var answer = _json.call("parse_string", line) if is_new else _json.call("parse", line).result
	if typeof(answer) != TYPE_DICTIONARY:
		return {}
	error = answer.get("error", error)
	for message in [error] if answer.has("error") else answer.get("warnings", []):
		if not warnings.has(message):
			warnings.append(message)
			push_warning("fuzzyforge: " + message)
	var outputs: Array = []
	for output in _code.OUTPUT_NAMES:
		if not answer.get("outputs", {}).has(output):
			return {}
		outputs.append(NAN if answer.outputs[output] == null else answer.outputs[output])
	return {"outputs": outputs, "decisions": answer.get("decisions", {})}


func _work_out(row: Array) -> Dictionary:
	if _code.DECISION_NAMES.size() == 0:
		return {"outputs": _code.evaluate(row), "decisions": {}}
	var result: Dictionary = _code.decide(row)
	var decisions: Dictionary = {}
	for index in range(result.winners.size()):
		var winner: int = result.winners[index]
		decisions[_code.DECISION_NAMES[index]] = _code.OUTPUT_LABELS[winner] if winner >= 0 else null
	return {"outputs": result.outputs, "decisions": decisions}
