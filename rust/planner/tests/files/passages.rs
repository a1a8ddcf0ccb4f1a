//! Walks through doors, as a problem file has them.

use goap_planner::embed::*;

use crate::round_trip::exported;
use crate::search;

fn house(kick: u32) -> Decision {
    let text = format!(
        r#"{{"format": 2, "here": [0, 0], "state": {{"key": false}}, "goal": ["fed"],
        "objects": [{{"name": "Door", "position": [1, 0], "facts": {{"locked": true}}}},
                    {{"name": "Pie", "position": [3, 0]}}],
        "groups": {{"doors": ["Door"]}},
        "passages": {{"doors": ["not target.locked or key"]}},
        "actions": [
            {{"name": "Eat", "target_object": "Pie", "walks": true, "effects": ["fed = true"]}},
            {{"name": "Forge", "cost": 6, "effects": ["key = true"]}},
            {{"name": "Kick", "target_group": "doors", "cost": {kick}, "effects": ["target.locked = false"]}}],
        "distances": [{{"from": [0, 0], "to": "Pie", "distance": 3}},
                      {{"from": [0, 0], "to": "Pie", "distance": 8, "barred": ["Door"]}}]}}"#
    );
    Decision::read(text.as_bytes()).unwrap()
}

#[test]
fn every_exact_algorithm_weighs_opening_against_going_round_and_so_does_an_export() {
    for (kick, cost) in [(2, 6.0), (7, 9.0)] {
        let exported = Decision::read(exported(&house(kick)).as_bytes()).unwrap();
        for mut decision in [house(kick), exported] {
            for (name, algorithm) in ALGORITHMS {
                decision.options.algorithm = algorithm;
                let outcome = search(&decision, &mut Replay::new(&decision));
                assert_eq!(outcome.status, Status::Found, "{name}");
                assert!(
                    outcome.cost == cost || !outcome.is_cheapest && outcome.cost > cost,
                    "{name}"
                );
                assert!(outcome.is_cheapest || !["auto", "astar"].contains(&name), "{name}");
            }
        }
    }
}

#[test]
fn a_door_that_an_agent_with_beliefs_has_not_noticed_is_open_in_an_export_too() {
    let text =
        exported(&house(7)).replace(r#""name": "Door","#, r#""name": "Door", "unnoticed": true,"#);
    let mut decision = Decision::read(text.as_bytes()).unwrap();
    let cost = |it: &Decision| {
        let file = Decision::read(exported(it).as_bytes()).unwrap();
        [it, &file].map(|it| search(it, &mut Replay::new(it)).cost)
    };
    assert_eq!(cost(&decision), [9.0; 2]);
    std::sync::Arc::make_mut(&mut decision.snapshot).objects.believe(Default::default());
    assert_eq!(cost(&decision), [4.0; 2]);
}
