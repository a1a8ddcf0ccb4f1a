//! The functions of places: distances, angles, sight, and points to try. `random` and `age` are
//! among them, since they too depend on which object is meant. Every evaluator calls these.

use std::f64::consts::TAU;

use smallvec::SmallVec;

use super::NoAnswer;
use crate::host::{Host, Sight};
use crate::model::{Item, List, Name, ObjectId, Position, Snapshot, Value, stir};

/// The most places in one `target_points`.
pub const MAX_POINTS: usize = 256;

/// The `age` of what the agent has never noticed, or has forgotten.
const NEVER: f64 = 1e9;

type Answer<T> = Result<T, NoAnswer>;

/// One place in an agent's behaviours at which a random number is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Draw {
    /// Tells its node from others with the same text.
    pub(crate) node: u32,
    /// Tells it from others in that node.
    pub(super) place: u32,
    pub(super) is_of_action: bool,
}

/// What a [`Node::Spatial`](super::Node::Spatial) does with its arguments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spatial {
    /// `distance(a, b)`.
    Distance,
    /// `angle(a, pivot, b)`.
    Angle,
    /// `a.x`, `a.y` or `a.z`. Its arguments are `a`, and the fact of that name, which comes first.
    Coordinate(u8),
    /// `sees(a, b)`.
    Sees {
        /// Whether `a` is the agent.
        is_own: bool,
    },
    /// `age(object)`.
    Age,
    /// `random()`. Its arguments are `target` and `it`, where those have a meaning.
    Random(Draw),
    /// `ring(centre, radius, count)`.
    Ring,
    /// `scatter(centre, radius, count)`.
    Scatter(Draw),
    /// The whole of a `target_points`: a list of its places, each moved onto the map.
    OnMap,
    /// Its argument with `here` at the target. An evaluator sees to that.
    AtTarget,
}

/// Where an object or a position is.
fn place(snapshot: &Snapshot, value: &Value) -> Answer<Position> {
    match value {
        Value::Object(id) if *id == snapshot.actor => Ok(snapshot.here),
        _ => snapshot.position_of(value).ok_or(NoAnswer::NoPlace),
    }
}

fn coordinates(at: Position) -> [f64; 3] {
    [at.x, at.y, at.z].map(f64::from)
}

fn degrees([a, pivot, b]: [[f64; 3]; 3]) -> f64 {
    let [u, v] = [a, b].map(|end| [0, 1, 2].map(|axis| end[axis] - pivot[axis]));
    let dot: f64 = (0..3).map(|axis| u[axis] * v[axis]).sum();
    let cross = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| (u[i] * v[j] - u[j] * v[i]).powi(2));
    cross.iter().sum::<f64>().sqrt().atan2(dot + 0.0).to_degrees()
}

fn fraction(bits: u32) -> f64 {
    f64::from(bits) / (f64::from(u32::MAX) + 1.0)
}

impl Draw {
    pub(super) const UNPLACED: Self = Self { node: 0, place: 0, is_of_action: false };

    fn seed(self, snapshot: &Snapshot, subjects: &[Value]) -> u32 {
        let chance = snapshot.chance;
        let seed = if self.is_of_action { chance.of_actions } else { chance.of_goals };
        subjects.iter().fold(stir(stir(seed, self.node), self.place), |seed, it| match it {
            Value::Object(id) => stir(seed, snapshot.objects.get(*id).map_or(0, |it| it.serial)),
            Value::Position(at) => at.bits().into_iter().fold(seed, stir),
            _ => seed,
        })
    }
}

fn list_of(places: impl Iterator<Item = Position>) -> Answer<Value> {
    let items = places.map(|at| Item { value: Value::Position(at), is_real: false });
    List::new(items.collect()).map(Value::List).ok_or(NoAnswer::PointCount)
}

/// Points along the ground. `polar` gives each one's share of the radius and of a whole turn.
fn around(
    snapshot: &Snapshot,
    arguments: &[Value],
    polar: impl Fn(u32, f64) -> (f64, f64),
) -> Answer<Value> {
    let centre = place(snapshot, &arguments[0])?;
    let (radius, count) = (arguments[1].number()?, arguments[2].number()?.round());
    if !(0.0..=MAX_POINTS as f64).contains(&count) {
        return Err(NoAnswer::PointCount);
    } else if coordinates(centre).iter().any(|it| it.abs() + radius.abs() > f32::MAX.into()) {
        return Err(NoAnswer::NotFinite);
    }
    list_of((0..count as u32).map(|index| {
        let (out, turn) = polar(index, count);
        // Rounding puts a quarter turn exactly on its axis, and hides how platforms differ.
        let [sine, cosine] = [f64::sin, f64::cos].map(|of| (of(turn * TAU) * 1e9).round() / 1e9);
        let (x, across) = (centre.x + (cosine * out * radius) as f32, (sine * out * radius) as f32);
        match centre.is_3d {
            true => Position { x, z: centre.z + across, ..centre },
            false => Position { x, y: centre.y + across, ..centre },
        }
    }))
}

fn on_map(snapshot: &Snapshot, points: &Value) -> Answer<Value> {
    let points: Vec<_> = match points {
        Value::List(list) if list.items().len() > MAX_POINTS => return Err(NoAnswer::PointCount),
        Value::List(list) => list.items().iter().map(|it| &it.value).collect(),
        one => vec![one],
    };
    let mut places = Vec::with_capacity(points.len());
    for point in points {
        let at = place(snapshot, point)?;
        let at = snapshot.footholds.as_ref().map_or(at, |it| it.nearest(at));
        places.extend((!places.contains(&at)).then_some(at));
    }
    list_of(places.into_iter())
}

impl Spatial {
    /// Works it out. `argument` evaluates each of its `count` arguments, by index.
    #[inline(never)]
    pub(crate) fn apply(
        self,
        snapshot: &Snapshot,
        count: usize,
        argument: &dyn Fn(usize, &mut dyn Host) -> Answer<Value>,
        host: &mut dyn Host,
    ) -> Answer<Value> {
        if let Self::Coordinate(axis) = self {
            let fact = argument(1, host);
            if !matches!(fact, Ok(Value::Absent) | Err(NoAnswer::ThroughNull(_))) {
                return fact;
            }
            let at = place(snapshot, &argument(0, host)?);
            return at.map(|at| coordinates(at)[usize::from(axis)].into()).or(fact);
        }
        let values = (0..count).map(|index| argument(index, host));
        let mut values = values.collect::<Answer<SmallVec<[Value; 3]>>>()?;
        let at = |index: usize| place(snapshot, &values[index]);
        match self {
            Self::Distance => Value::finite(at(0)?.distance_to(at(1)?)),
            Self::Angle => Value::finite(degrees([at(0)?, at(1)?, at(2)?].map(coordinates))),
            Self::Sees { is_own } => {
                let ends = [&values[0], &values[1]].map(Value::as_object);
                let sight = Sight { from: at(0)?, to: at(1)?, ends, is_own };
                host.sees(&sight)?.map(Value::Bool).ok_or(NoAnswer::Sight)
            }
            Self::Age => {
                let object = values[0].as_object().ok_or(NoAnswer::NotAnObject)?;
                Ok(snapshot.age(object).unwrap_or(NEVER).into())
            }
            Self::Random(draw) => Ok(fraction(draw.seed(snapshot, &values)).into()),
            Self::Ring => around(snapshot, &values, |index, count| (1.0, f64::from(index) / count)),
            Self::Scatter(draw) => {
                let number = |index| fraction(stir(draw.seed(snapshot, &[]), index));
                around(snapshot, &values, |index, _| {
                    (number(2 * index).sqrt(), number(2 * index + 1))
                })
            }
            Self::OnMap => on_map(snapshot, &values[0]),
            Self::AtTarget | Self::Coordinate(_) => Ok(values.remove(0)),
        }
    }
}

/// The member nearest to `here` that passes. The condition is asked of none that is farther off.
pub(crate) fn nearest(
    snapshot: &Snapshot,
    (group, here): (Name, Position),
    mut condition: impl FnMut(ObjectId) -> Answer<bool>,
) -> Answer<Value> {
    let others = snapshot.known_members(group).filter(|&id| id != snapshot.actor);
    let distance = |id| snapshot.position_of(&Value::Object(id)).map(|at| here.distance_to(at));
    let mut members: Vec<_> =
        others.map(|id| (distance(id).unwrap_or(f64::INFINITY), id)).collect();
    members.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, id) in members {
        match condition(id) {
            Ok(true) => return Ok(Value::Object(id)),
            Err(NoAnswer::Later) => return Err(NoAnswer::Later),
            _ => {}
        }
    }
    Ok(Value::Null)
}
