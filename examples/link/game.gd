# Three orcs and a knight who stands still. DURATION in the environment is the seconds to run.
extends SceneTree

const STEP: float = 1.0 / 60.0
const SPEEDS: Dictionary = {"Attack": -6.0, "Flee": 8.0}
const NAMES: Array = ["orc-1", "orc-2", "orc-3"]


func _init() -> void:
	var link = preload("res://fuzzy_link.gd").new("Orc", preload("res://orc.gd"))
	# Each is a health and a distance from the knight, in the order of the system's inputs.
	var orcs: Array = [[100.0, 12.0], [70.0, 20.0], [40.0, 6.0]]
	var actions: Array = ["Rest", "Rest", "Rest"]
	var seconds: float = float(OS.get_environment("DURATION")) if OS.has_environment("DURATION") else 600.0
	for frame in range(int(seconds / STEP)):
		var answers: Array = link.ask(orcs, NAMES, frame * STEP)
		var line: String = "editor" if link.is_live() else "code  "
		for index in range(orcs.size()):
			# An orc keeps to its choice for two seconds, or it would dither where two are level.
			if frame % 120 == 0 and answers[index].decisions.Action:
				actions[index] = answers[index].decisions.Action
			_move(orcs[index], actions[index])
			line += " | %-6s at health %3.0f" % [actions[index], orcs[index][0]]
		if frame % 30 == 0:
			print(line)
		OS.delay_msec(int(STEP * 1000.0))
	quit()


func _move(orc: Array, action: String) -> void:
	var healing: float = -20.0 if orc[1] < 4.0 else (8.0 if action == "Rest" else 0.0)
	orc[0] = clamp(orc[0] + healing * STEP, 0.0, 100.0)
	orc[1] = clamp(orc[1] + SPEEDS.get(action, 0.0) * STEP, 1.0, 30.0)
