//! The names of tactics.

/// A kind of tactic. Where Lichess has a puzzle theme of the same name, it means the same.
///
/// ```
/// let motif = kouprey::Motif::BackRankMate;
/// assert_eq!((motif.name(), motif.words()), ("backRankMate", "back-rank mate"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Motif {
    /// The piece moved attacks two pieces at once.
    Fork,
    /// A piece cannot capture or flee without exposing a dearer one.
    Pin,
    /// A piece is attacked and moves, and a cheaper one behind it is taken.
    Skewer,
    /// A move uncovers a check or an attack by another piece.
    DiscoveredAttack,
    /// An undefended piece is taken at once.
    HangingPiece,
    /// An attacked piece has no safe square.
    TrappedPiece,
    /// A king is mated on its first rank, shut in by its own pieces.
    BackRankMate,
    /// A defender is captured, and then the piece that it defended.
    CapturingDefender,
    /// A defender is drawn away, and the piece that it defended is captured.
    Deflection,
    /// A pawn promotes.
    Promotion,
    /// The reply was threatened before the move.
    IgnoredThreat,
    /// A draw by repetition or perpetual check.
    Repetition,
    /// A draw by stalemate.
    Stalemate,
}

impl Motif {
    /// A name for programs, such as `discoveredAttack`.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    /// A name for people, such as `discovered attack`.
    pub fn words(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Fork => ("fork", "fork"),
            Self::Pin => ("pin", "pin"),
            Self::Skewer => ("skewer", "skewer"),
            Self::DiscoveredAttack => ("discoveredAttack", "discovered attack"),
            Self::HangingPiece => ("hangingPiece", "hanging piece"),
            Self::TrappedPiece => ("trappedPiece", "trapped piece"),
            Self::BackRankMate => ("backRankMate", "back-rank mate"),
            Self::CapturingDefender => ("capturingDefender", "removing the defender"),
            Self::Deflection => ("deflection", "deflection"),
            Self::Promotion => ("promotion", "promotion"),
            Self::IgnoredThreat => ("ignoredThreat", "ignored threat"),
            Self::Repetition => ("repetition", "draw by repetition"),
            Self::Stalemate => ("stalemate", "stalemate"),
        }
    }
}
