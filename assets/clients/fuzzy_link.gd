# Asks a running fuzzyforge for each answer, and uses the exported code when none is listening.
# It is written in what Godot 3 and 4 share.
#
#     var link = preload("res://fuzzy_link.gd").new("Guard", preload("res://brain.gd"))
#     var outputs: Dictionary = link.update({health = 0.4, distance = 12.0}, "guard-1", time)

# The milliseconds to wait for the editor, and then before trying it again.
const TIMEOUT: int = 50
const RETRY: int = 1000
# So many requests are sent before their answers are read, so that neither side's buffer fills.
const BATCH: int = 200
# The states of so many of the latest agents are sure to be kept, and of at most twice as many.
const AGENTS: int = 20000
const NEWLINE: int = 10
# What stands for a winner that the exported code does not have.
const UNKNOWN: int = -2

# Only a debug build tries to connect, unless you change this.
var enabled: bool = OS.is_debug_build()
# Why the editor last refused a request.
var error: String = ""
# All that the editor has found wrong with the requests. Each is reported when it first comes.
var warnings: Array = []

var _system: String
var _code: Object
var _port: int
var _has_memory: bool
var _first_dt: float
# Each agent's state and time, by its name.
var _agents: Dictionary = {}
var _earlier_agents: Dictionary = {}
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
	_has_memory = _code.AGENT_NEEDS.has("state")
	_first_dt = code.get_script_constant_map().get("STEP", 1.0)


func is_live() -> bool:
	return _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED


# Takes and gives what the code's `update_named` does. `time` is the game's own, in seconds.
func update(inputs: Dictionary, agent: String = "", time: float = NAN) -> Dictionary:
	return update_all({agent: inputs}, time)[agent]


# Updates a frame's agents together, by name, which is far quicker than one at a time.
func update_all(agents: Dictionary, time: float = NAN) -> Dictionary:
	var names: Array = agents.keys()
	var rows: Array = []
	for inputs in agents.values():
		rows.append(_code.input_list(inputs))
	var results: Array = _results(rows, names, time, true)
	var named: Dictionary = {}
	for index in range(names.size()):
		var result: Dictionary = results[index]
		named[names[index]] = _code.named_outputs(result.outputs, result.winners, result.is_valid)
	return named


# As `update`, with the values in the order of the variables.
func evaluate(inputs: Array, agent: String = "", time: float = NAN) -> Array:
	return ask([inputs], [agent], time)[0].outputs


# As `update_all`, with the values in the order of the variables. Each answer has `outputs`, and
# `decisions` with the label of each winner.
func ask(rows: Array, agents: Array = [], time: float = NAN) -> Array:
	return _results(rows, agents, time, false)


func close() -> void:
	_peer.disconnect_from_host()
	_is_trying = false
	_next_try = _now() + RETRY


func _results(rows: Array, agents: Array, time: float, needs_winners: bool) -> Array:
	if is_nan(time) and _has_memory:
		time = _clock.call("get_ticks_usec") / 1e6
	var names: Array = []
	for index in range(rows.size()):
		names.append(str(agents[index]) if index < agents.size() else "")
	var results: Array = []
	for start in range(0, rows.size(), BATCH):
		var end: int = int(min(start + BATCH, rows.size()))
		var lines: Array = []
		if _connect():
			var requests: String = ""
			for index in range(start, end):
				requests += _request(rows[index], names[index], time)
			lines = _exchange(requests, end - start)
		for index in range(start, end):
			var result: Dictionary = {}
			if lines.size() > 0:
				result = _read(lines[index - start], needs_winners)
			# An agent's own state runs beside the editor's, so that it can take over at any time.
			if _has_memory:
				var own: Dictionary = _update_agent(rows[index], names[index], time)
				result = result if result.size() > 0 else own
			if result.size() == 0:
				result = _work_out(_code.new_state(), 1.0, rows[index])
			results.append(result)
	return results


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
		var value: String = _value(row[index], _code.INPUT_CHOICES[index])
		inputs += '%s"%s":%s' % [separator, _code.INPUT_NAMES[index].json_escape(), value]
	var fields: Array = [_system.json_escape(), agent.json_escape(), _number(time), inputs]
	return '{"system":"%s","agent":"%s","time":%s,"inputs":{%s}}\n' % fields


# A category goes by name, since the editor may have its values in another order by now.
func _value(number: float, choices: String) -> String:
	var names: Array = Array(choices.split(" ", false))
	if number >= 0.0 and number < names.size() and number == floor(number):
		return '"%s"' % names[int(number)].json_escape()
	return _number(number)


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
func _read(line: String, needs_winners: bool) -> Dictionary:
	var is_new: bool = _json.has_method("parse_string")
	var answer = _json.call("parse_string", line) if is_new else _json.call("parse", line).result
	if typeof(answer) != TYPE_DICTIONARY:
		return {}
	error = answer.get("error", error)
	for message in [error] if answer.has("error") else answer.get("warnings", []):
		_warn(message)
	if answer.has("error"):
		return {}
	var outputs: Array = []
	for output in _code.OUTPUT_NAMES:
		if answer.get("outputs", {}).has(output):
			outputs.append(NAN if answer.outputs[output] == null else answer.outputs[output])
	var labels: Dictionary = answer.get("decisions", {})
	var names: Dictionary = answer.get("winners", labels)
	var winners: Array = []
	for decision in _code.DECISION_NAMES:
		winners.append(_winner(names[decision], labels[decision]) if names.has(decision) else UNKNOWN)
	if outputs.size() < _code.OUTPUT_NAMES.size() or (needs_winners and winners.has(UNKNOWN)):
		_warn("%s's results are not those of the exported code; export it again" % _system)
		return {}
	return {"outputs": outputs, "decisions": labels, "winners": winners, "is_valid": true}


# The code's index for a winner. One that is not an output is known only by its label.
func _winner(output, label) -> int:
	if output == null:
		return -1
	if _code.OUTPUT_NAMES.has(output):
		return _code.OUTPUT_NAMES.find(output)
	return _code.OUTPUT_LABELS.find(label) if _code.OUTPUT_LABELS.count(label) == 1 else UNKNOWN


func _warn(message: String) -> void:
	if not warnings.has(message):
		warnings.append(message)
		push_warning("fuzzyforge: " + message)


# An agent that is new, or whose time has gone back, starts afresh.
func _update_agent(row: Array, agent: String, time: float) -> Dictionary:
	var known: Dictionary = _agents.get(agent, _earlier_agents.get(agent, {}))
	var goes_on: bool = known.size() > 0 and known.time <= time
	var state: Object = known.state if goes_on else _code.new_state()
	var dt: float = time - known.time if goes_on else _first_dt
	if dt == 0.0:
		_warn("an agent of %s asked twice at one time, and the exported code refused" % _system)
	var result: Dictionary = _work_out(state, dt, row)
	if result.is_valid:
		_agents[agent] = {"state": state, "time": time}
		if _agents.size() >= AGENTS:
			_earlier_agents = _agents
			_agents = {}
	return result


func _work_out(state: Object, dt: float, row: Array) -> Dictionary:
	# An update that is refused leaves the winners as they were, so this mark shows a refusal.
	state.winners = [UNKNOWN]
	var outputs: Array = _code.update(state, dt, row)
	var is_valid: bool = not state.winners.has(UNKNOWN)
	var winners: Array = []
	var labels: Dictionary = {}
	for index in range(_code.DECISION_NAMES.size()):
		var winner: int = state.winners[index] if is_valid else -1
		winners.append(winner)
		labels[_code.DECISION_NAMES[index]] = _code.OUTPUT_LABELS[winner] if winner >= 0 else null
	return {"outputs": outputs, "decisions": labels, "winners": winners, "is_valid": is_valid}
