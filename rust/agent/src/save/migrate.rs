//! Brings a save of an earlier format up to the present one.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::matching::{is_made_up, lineage};
use crate::reason::Cause;

/// Format 1 has no `initials` and no `siblings`. Its paths give the siblings' names,
/// and the numbers in those their order. It does not say what was proven of a plan.
pub(super) fn from_format_1(save: &Value) -> Value {
    let tables =
        ["worlds", "objects", "agents"].map(|key| save.get(key).and_then(Value::as_object));
    let mut parents = BTreeMap::<&str, BTreeSet<(Option<u64>, &str)>>::new();
    for (parent, name) in
        tables.into_iter().flatten().flat_map(|it| it.keys()).flat_map(|it| lineage(it))
    {
        let number = name.rsplit('@').next().filter(|_| is_made_up(name));
        parents.entry(parent).or_default().insert((number.and_then(|it| it.parse().ok()), name));
    }
    let siblings = parents.into_iter().map(|(parent, names)| {
        let names: Vec<_> = names.into_iter().map(|it| it.1).collect();
        json!({"parent": parent, "kind": null, "goap": true, "names": names})
    });
    let mut save = save.clone();
    let minds = save
        .get_mut("agents")
        .and_then(Value::as_object_mut)
        .into_iter()
        .flat_map(|it| it.values_mut());
    for mind in minds.filter_map(Value::as_object_mut) {
        mind.extend(["initials", "ages", "misses"].map(|key| (key.into(), json!({}))));
        mind.extend([("beliefs".into(), json!([])), ("achieved".into(), json!(0))]);
        mind.insert("order".into(), Value::Null);
        if let Some(Value::Object(plan)) = mind.get_mut("goal").and_then(|it| it.get_mut("plan")) {
            let cause = (plan.get("partial") == Some(&json!(true))).then_some(Cause::Limit.name());
            let added = [
                ("cause", json!(cause)),
                ("cheapest", json!(false)),
                ("may_improve", json!(false)),
                ("crew", Value::Null),
                ("reserved", json!([])),
            ];
            plan.extend(added.map(|(key, value)| (key.into(), value)));
            if let Some(Value::Object(progress)) = plan.get_mut("progress") {
                progress.insert("timing".into(), Value::Null);
            }
        }
    }
    save["random_numbers"] = Value::Null;
    (save["siblings"], save["format"]) = (siblings.collect(), 2.into());
    save
}
