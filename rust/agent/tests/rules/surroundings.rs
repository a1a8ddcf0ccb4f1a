//! Smart objects, worlds and knowledge.

use crate::claiming::sleeping;
use crate::fake::*;

fn thirsty(name: &str) -> Node {
    let actor = agent(name).configure(|it| it.retry_delay = 100.0);
    actor.goal("Awake", "cups > initial(cups)").cooldown(100.0);
    actor
}

fn machine(parent: Node, name: &str, x: f32) -> (Node, Node) {
    let machine = parent.object(name, "furniture", x).set("beans", 5.0);
    let brew = machine.action("Brew", "cups += 1; target.beans -= 1");
    (machine, brew.requires("target.beans > 0").walks().claims().lasts(1.0))
}

#[test]
fn a_smart_object_dropped_in_changes_what_agents_do() {
    begin();
    let crowd = ["Ann", "Bob"].map(thirsty);
    run(1.0);
    let (machine, _) = machine(root(), "Machine", 50.0);
    frames(1);
    assert_eq!(crowd.map(Node::doing), ["Brew(Machine)", ""]);
    run(4.0);
    assert_eq!((crowd.map(|it| it.number("cups")), machine.number("beans")), ([1.0; 2], 3.0));
}

#[test]
fn each_smart_object_runs_its_own_node_and_answers_its_own_way() {
    for asks_script in [false, true] {
        begin();
        let ann = thirsty("Ann");
        for (name, x) in [("Near", 50.0), ("Middle", 100.0), ("Far", 150.0)] {
            let (machine, brew) = machine(root(), name, x);
            brew.on_start(move |step| _ = step.actor.set("served_by", name));
            match asks_script {
                true => _ = brew.lambda(move |_, _| name != "Near"),
                false => _ = machine.set("beans", name != "Near"),
            }
        }
        run(3.0);
        assert_eq!(
            (ann.done(), ann.get("served_by")),
            (vec!["Brew(Middle)".into()], "Middle".into())
        );
    }
}

#[test]
fn a_smart_object_that_is_freed_or_disabled_mid_walk_gives_way_to_another() {
    let removals: [fn((Node, Node)); 3] =
        [|it| it.0.free(), |it| it.1.free(), |it| _ = it.1.enabled(false)];
    for remove in removals {
        begin();
        let (ann, near) = (thirsty("Ann"), machine(root(), "Near", 100.0));
        machine(root(), "Far", 200.0);
        run(0.5);
        remove(near);
        run(3.0);
        assert_eq!((ann.lines("aborted").len(), ann.done()), (1, vec!["Brew(Far)".into()]));
    }
}

#[test]
fn a_smart_objects_cooldown_is_its_own() {
    begin();
    let ann = agent("Ann");
    ann.goal("Awake", "cups > initial(cups)");
    for (name, x) in [("Near", 10.0), ("Far", 50.0)] {
        machine(root(), name, x).1.cooldown(100.0);
    }
    run(10.0);
    assert_eq!(ann.done(), ["Brew(Near)", "Brew(Far)"]);
}

#[test]
fn an_agent_that_is_a_target_shares_its_facts_and_never_targets_itself() {
    begin();
    let [ann, bob] =
        ["Ann", "Bob"].map(|name| agent(name).marked().join("people").set("hurt", true));
    ann.goal("Help", "healed > initial(healed)");
    ann.action("Heal", "target.hurt = false; healed += 1")
        .requires("target.hurt")
        .targets("people");
    bob.goal("Thank", "thanked").valid_when("not hurt");
    bob.action("Thank", "thanked = true");
    run(2.0);
    assert_eq!([ann.done(), bob.done()], [["Heal(Bob)"], ["Thank"]]);
}

#[test]
fn worlds_keep_their_objects_offers_and_facts_apart() {
    begin();
    let (cafe, ann) = (root().world("Cafe"), thirsty("Ann").uses(sleeping()));
    machine(cafe, "Machine", 10.0);
    cafe.object("Bed", "beds", 10.0);
    ann.goal("Hide", "hidden").valid_when("world.alarm");
    ann.action("Hide", "hidden = true");
    cafe.set("alarm", true);
    run(2.0);
    assert_eq!(ann.done(), [""; 0]);
    ann.reparent(cafe);
    run(5.0);
    assert_eq!(ann.done(), ["Brew(Machine)", "Hide", "Sleep(Bed)"]);
}

#[test]
fn a_target_that_moves_to_another_world_is_given_up() {
    begin();
    let (ann, bed) = (agent("Ann").uses(sleeping()), object("Bed", "beds", 500.0));
    run(1.0);
    bed.reparent(root().world("Attic"));
    frames(2);
    assert_eq!((ann.doing(), bed.claimants()), ("".into(), 0));
}

#[test]
fn a_count_follows_its_group_and_its_members_facts() {
    begin();
    let ann = agent("Ann");
    crate::choosing::chore(ann, "Tidy", "count('toys', not it.stowed) - 1");
    let toy = object("Ball", "toys", 0.0).set("stowed", false);
    run(1.0);
    assert_eq!(ann.pursues(), "");
    object("Doll", "toys", 0.0);
    frames(1);
    assert_eq!(ann.pursues(), "Tidy");
    toy.set("stowed", true);
    frames(1);
    assert_eq!(ann.pursues(), "");
}

#[test]
fn an_agent_plans_only_with_what_it_has_noticed_and_not_forgotten() {
    begin();
    let (_, far) = (object("Near", "beds", 50.0), object("Far", "beds", 500.0));
    machine(root(), "Machine", 10.0);
    let ann = thirsty("Ann").uses(sleeping()).configure(|it| it.knows_all_objects = false);
    run(1.0);
    assert_eq!(ann.pursues(), "");
    ann.know(far, true);
    frames(1);
    assert_eq!(ann.doing(), "Sleep(Far)");
    ann.know(far, false);
    frames(1);
    assert_eq!(ann.lines("aborted"), ["Sleep(Far): the agent has forgotten Far"]);
}
