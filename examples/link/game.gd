# Three orcs, and a knight who raises a shield now and then.
# DURATION in the environment is the number of seconds to run.
extends SceneTree

const Orc = preload("res://orc.gd")
const FRAME_RATE: int = 60
const STEP: float = 1.0 / FRAME_RATE
const SPEEDS: Dictionary = {Orc.OUT_ATTACK: -6.0, Orc.OUT_FLEE: 8.0}


func _init() -> void:
	var link = preload("res://fuzzy_link.gd").new("Orc", Orc)
	var orcs: Dictionary = {
		"orc-1": {health = 100.0, distance = 12.0, knight = Orc.KNIGHT_IS_OPEN},
		"orc-2": {health = 70.0, distance = 20.0, knight = Orc.KNIGHT_IS_OPEN},
		"orc-3": {health = 40.0, distance = 6.0, knight = Orc.KNIGHT_IS_OPEN},
	}
	var actions: Dictionary = {}
	var seconds: int = int(OS.get_environment("DURATION")) if OS.has_environment("DURATION") else 600
	for frame in range(seconds * FRAME_RATE):
		var is_open: bool = frame % (15 * FRAME_RATE) < 10 * FRAME_RATE
		for senses in orcs.values():
			senses.knight = Orc.KNIGHT_IS_OPEN if is_open else Orc.KNIGHT_IS_SHIELDED
		var outputs: Dictionary = link.update_all(orcs, frame * STEP)
		for name in orcs:
			var action: int = Orc.OUT_REST if outputs[name].action < 0 else outputs[name].action
			if action != actions.get(name, -1):
				var source: String = "editor" if link.is_live() else "code"
				print("%s: frame %d: %s chooses %s" % [source, frame, name, Orc.OUTPUT_LABELS[action]])
			actions[name] = action
			_move(orcs[name], action)
		OS.delay_msec(int(STEP * 1000.0))
	quit()


func _move(senses: Dictionary, action: int) -> void:
	var healing: float = -20.0 if senses.distance < 4.0 else (8.0 if action == Orc.OUT_REST else 0.0)
	senses.health = clamp(senses.health + healing * STEP, 0.0, 100.0)
	senses.distance = clamp(senses.distance + SPEEDS.get(action, 0.0) * STEP, 1.0, 30.0)
