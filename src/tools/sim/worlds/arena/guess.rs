//! What a designer's names mean in the arena, judged by their words.

use super::{Behaviour, Feed, Signal, Skill, Weapon};
use crate::runtime::model::Choice;

const DISTANCE: &str = "distance dist range far";
const NEARNESS: &str = "proximity closeness nearness close near";
const HEALTH: &str = "health hp hitpoints life vitality hull vigor vigour";
const WOUNDS: &str = "wounds wound injury injuries hurt wounded injured";
const AMMO: &str = "ammo ammunition bullets rounds arrows bolts shells magazine clip mana energy stamina charges";
const PLAYER: &str = "player target foe opponent hero prey enemy intruder";
const ALLIES: &str = "allies ally friends friendlies squad pack teammates team backup comrades support";
const KIT: &str = "health kit medkit healthpack potion heal food";
const COVER: &str = "cover shelter";

/// Each feed, with lists from each of which a name needs a word. The first that fits is meant, and one with no feed
/// stands for something that the arena does not have.
const FEEDS: &[(Option<Feed>, &[&str])] = &[
    (None, &["time timer cooldown since last max"]),
    (Some(Feed::Signal(Signal::CoverDistance)), &[DISTANCE, COVER]),
    (Some(Feed::Signal(Signal::HealthDistance)), &[DISTANCE, KIT]),
    (Some(Feed::Signal(Signal::AmmoDistance)), &[DISTANCE, AMMO]),
    (Some(Feed::Signal(Signal::HealthDistance)), &[DISTANCE, "pickup pickups"]),
    (Some(Feed::Signal(Signal::InRange)), &["in within", "range reach"]),
    (None, &[DISTANCE, "ally allies friend home base spawn post leader goal wall nest"]),
    (Some(Feed::Signal(Signal::Distance)), &[DISTANCE]),
    (Some(Feed::Signal(Signal::Survivors)), &["survivors alive"]),
    (None, &[ALLIES, HEALTH]),
    (Some(Feed::Signal(Signal::Allies)), &[ALLIES]),
    (Some(Feed::Signal(Signal::InCover)), &["in behind", COVER]),
    (Some(Feed::Signal(Signal::InCover)), &["hidden covered"]),
    (Some(Feed::Signal(Signal::HasCover)), &[COVER]),
    (Some(Feed::Reversed(Signal::HealthDistance)), &[NEARNESS, KIT]),
    (Some(Feed::Reversed(Signal::AmmoDistance)), &[NEARNESS, AMMO]),
    (Some(Feed::Reversed(Signal::Distance)), &[NEARNESS]),
    (None, &[HEALTH, "kit kits potion potions pack packs"]),
    (Some(Feed::Signal(Signal::PlayerHealth)), &[HEALTH, PLAYER]),
    (Some(Feed::Signal(Signal::Health)), &[HEALTH]),
    (Some(Feed::Reversed(Signal::PlayerHealth)), &[WOUNDS, PLAYER]),
    (Some(Feed::Reversed(Signal::Health)), &[WOUNDS]),
    (None, &[PLAYER, "ammo mana stamina weapon"]),
    (Some(Feed::Reversed(Signal::Ammo)), &[AMMO, "out no empty"]),
    (Some(Feed::Signal(Signal::Ammo)), &[AMMO]),
    (Some(Feed::Signal(Signal::CanSee)), &["see sees seen sight visible visibility los spotted"]),
    (Some(Feed::Signal(Signal::UnderFire)), &["under taking", "fire attack damage"]),
    (Some(Feed::Signal(Signal::UnderFire)), &["suppressed suppression attacked threat danger"]),
    (Some(Feed::Signal(Signal::Weapon)), &["weapon loadout"]),
];

const BEHAVIOURS: &[(Behaviour, &str)] = &[
    (Behaviour::TakeCover, "cover hide shelter duck"),
    (Behaviour::Reload, "reload rearm resupply restock recharge ammo"),
    (Behaviour::Heal, "heal health medkit potion recover repair bandage drink eat"),
    (Behaviour::Regroup, "regroup rally group gather huddle help backup"),
    (Behaviour::Flee, "flee retreat escape withdraw evade away panic fallback disengage"),
    (
        Behaviour::Attack,
        "attack shoot fire fight strike melee bite slash stab cast engage snipe assault smash throw swing lunge",
    ),
    (Behaviour::Chase, "chase pursue approach charge advance follow hunt rush stalk close"),
    (Behaviour::Patrol, "patrol wander roam search explore scout investigate prowl"),
    (Behaviour::Idle, "idle wait hold rest sleep stand guard stay"),
    (Behaviour::Flee, "run back"),
];

const SKILLS: &[(Skill, &str)] = &[(Skill::Aim, "aim accuracy precision"), (Skill::Speed, "speed pace")];
const WEAPONS: &[(Weapon, &str)] = &[
    (
        Weapon::Gun,
        "gun ranged rifle pistol shotgun sniper smg musket laser bow crossbow longbow sling staff wand launcher",
    ),
    (
        Weapon::Blade,
        "blade melee sword cutlass sabre saber katana rapier machete halberd pike knife dagger axe cleaver club spear mace hammer claw claws fist fists unarmed bat",
    ),
];

/// A name's words in lower case. `PlayerHP` and `player_hp` both have two.
struct Words(Vec<String>);

impl Words {
    fn of(name: &str) -> Self {
        let (letters, mut words): (Vec<char>, _) = (name.chars().collect(), vec![String::new()]);
        for (at, &letter) in letters.iter().enumerate() {
            let is_lower = |at: usize| letters.get(at).is_some_and(|it| it.is_lowercase());
            if !letter.is_alphabetic() || (letter.is_uppercase() && (is_lower(at.wrapping_sub(1)) || is_lower(at + 1)))
            {
                words.push(String::new());
            }
            words
                .last_mut()
                .into_iter()
                .for_each(|word| word.extend(letter.to_lowercase().filter(|it| it.is_alphabetic())));
        }
        // Two words may be written as one, as `HitPoints` is in the lists.
        let pairs: Vec<String> = words.windows(2).map(|pair| pair.concat()).collect();
        Self([words, pairs].concat())
    }

    fn has_one_of(&self, list: &str) -> bool {
        list.split(' ').any(|wanted| self.0.iter().any(|word| word == wanted))
    }

    fn first_in<T: Copy>(&self, table: &[(T, &str)]) -> Option<T> {
        table.iter().find(|(_, list)| self.has_one_of(list)).map(|(meant, _)| *meant)
    }
}

/// What an input of this name is meant to be given.
pub fn feed(name: &str) -> Option<Feed> {
    let words = Words::of(name);
    let by_words = || FEEDS.iter().find(|(_, lists)| lists.iter().all(|list| words.has_one_of(list)))?.0.clone();
    Signal::from_key(name).map(Feed::Signal).or_else(by_words)
}

/// What an input is meant to be given, beside the design's other inputs.
pub fn feed_among<'a>(name: &str, mut all: impl Iterator<Item = &'a str>) -> Option<Feed> {
    // To a designer "the enemy" is the agent, and to an agent it is the player.
    let own = Some(Feed::Signal(Signal::Health));
    let guess = feed(name);
    let is_ambiguous = guess == Some(Feed::Signal(Signal::PlayerHealth)) && Words::of(name).has_one_of("enemy");
    if is_ambiguous && !all.any(|other| feed(other) == own) { own } else { guess }
}

/// How an action of this name is meant to be carried out.
pub fn behaviour(name: &str) -> Option<Behaviour> {
    Behaviour::from_key(name).or_else(|| Words::of(name).first_in(BEHAVIOURS))
}

/// What a numeric output of this name is meant to set.
pub fn skill(name: &str) -> Option<Skill> {
    let words = Words::of(name);
    words.first_in(SKILLS).filter(|_| !words.has_one_of("attack fire reload turn"))
}

/// What kind of weapon a category's value is.
pub fn weapon(name: &str) -> Option<Weapon> {
    Words::of(name).first_in(WEAPONS)
}
