//! Derives the JSON Schema from the shapes that are read. Only tests build this, so that no game
//! carries it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value as Json, json};

use super::format::{Cost, Datum, File, List, Number, Point, Record, Spot, Table, Whole};
use crate::model::MAX_ENTRIES;

macro_rules! schema {
    ($type:ident $(<$item:ident>)?, inline: $inline:literal, |$generator:pat_param| $schema:expr) => {
        impl$(<$item: JsonSchema>)? JsonSchema for $type$(<$item>)? {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).replace("Datum", "Value").into()
            }

            fn schema_id() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn inline_schema() -> bool {
                $inline
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    };
}

schema!(Number, inline: true, |_| json_schema!({"type": "number"}));
schema!(Whole, inline: true, |_| json_schema!({"type": "integer", "minimum": 0}));
schema!(Cost, inline: true, |_| json_schema!({"type": ["number", "string"], "minimum": 0}));
schema!(Point, inline: false, |_| {
    json_schema!({"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 3})
});
schema!(Spot, inline: false, |all| {
    json_schema!({"anyOf": [{"type": "string"}, all.subschema_for::<Point>()]})
});
schema!(Datum, inline: false, |all| {
    let tagged = |tag: &str, content: Json| json!({
        "type": "object",
        "properties": {tag: content},
        "required": [tag],
        "additionalProperties": false,
    });
    let plain = json!({"type": ["null", "boolean", "number", "string"]});
    let item = json!({"anyOf": [plain, all.subschema_for::<Point>()]});
    let object = tagged("object", json!({"type": "string"}));
    let table = json!({"type": "object", "additionalProperties": item, "maxProperties": MAX_ENTRIES});
    let list = json!({"type": "array", "items": item, "maxItems": MAX_ENTRIES});
    let (table, list) = (tagged("table", table), tagged("list", list));
    json_schema!({"anyOf": [plain, all.subschema_for::<Point>(), object, table, list]})
});
schema!(List<T>, inline: true, |all| all.subschema_for::<Option<Vec<T>>>());
schema!(Table<T>, inline: true, |all| all.subschema_for::<Option<BTreeMap<String, T>>>());
schema!(Record<T>, inline: true, |all| all.subschema_for::<T>());

/// A list or table may be left out, which the derive cannot see.
fn free_nullable_keys(schema: &mut Json) {
    let properties = schema["properties"].clone();
    if let Some(Json::Array(required)) = schema.get_mut("required") {
        required.retain(|key| !properties[key.as_str().unwrap()]["type"].is_array());
    }
}

#[test]
fn the_committed_schema_is_current() {
    let mut schema = schemars::schema_for!(File).to_value();
    free_nullable_keys(&mut schema);
    let definitions = schema["$defs"].as_object_mut().unwrap().values_mut();
    definitions.filter(|it| it.get("properties").is_some()).for_each(free_nullable_keys);

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/problem.schema.json");
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(path, format!("{schema:#}\n")).unwrap();
    }
    let committed: Json = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert!(committed == schema, "run `UPDATE_SCHEMA=1 cargo test -p goap-planner schema`");
}
