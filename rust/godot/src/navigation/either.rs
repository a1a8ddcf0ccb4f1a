//! One piece of code for the engine's 2D and 3D twins, which share no trait.

#[derive(Clone)]
pub enum Either<Flat, Solid> {
    Flat(Flat),
    Solid(Solid),
}

/// Evaluates the expression with whichever twin it is, and the conversions from and to its vectors.
macro_rules! either {
    ($twins:expr, $it:ident, $from:pat, $to:pat => $work:expr) => {
        match $twins {
            Either::Flat($it) => {
                let ($from, $to) = ($crate::values::from_2d, $crate::values::to_2d);
                $work
            }
            Either::Solid($it) => {
                let ($from, $to) = ($crate::values::from_3d, $crate::values::to_3d);
                $work
            }
        }
    };
}

pub(super) use either;
