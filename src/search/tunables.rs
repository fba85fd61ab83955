//! The numbers of the search that can be tuned, each named once with its range. Depths, counts and
//! a few fixed ratios are not here, but in the step that uses them.
//!
//! Each is a function that folds to a constant, unless the `tune` feature makes them UCI options.
//! Margins are in the search's units, where a pawn given up in an exchange is 100. Reductions are
//! in 1/1024 of a ply.

macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $value:literal in $range:expr;)*) => {
        $(
            $(#[$doc])*
            #[inline(always)]
            pub fn $name() -> i32 {
                #[cfg(feature = "tune")]
                return ALL[Index::$name as usize].value.load(std::sync::atomic::Ordering::Relaxed);
                #[cfg(not(feature = "tune"))]
                $value
            }
        )*

        #[cfg(feature = "tune")]
        #[allow(non_camel_case_types)]
        enum Index { $($name),* }

        #[cfg(feature = "tune")]
        pub static ALL: [Tunable; [$($value),*].len()] = [$(Tunable {
            name: stringify!($name),
            default: $value,
            range: $range,
            value: std::sync::atomic::AtomicI32::new($value),
        }),*];
    };
}

#[cfg(feature = "tune")]
pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub range: std::ops::RangeInclusive<i32>,
    pub value: std::sync::atomic::AtomicI32,
}

tunables! {
    /// Half the first aspiration window.
    window = 16 in 5..=40;
    /// The window also grows by the score squared over this.
    window_score_divisor = 14000 in 4000..=40000;
    /// Percent by which the window grows after a miss.
    window_growth = 40 in 15..=100;

    /// With no pieces left the evaluation counts this many 1024ths; each minor piece adds 8.
    bare_scale = 860 in 600..=1100;
    /// Added to the network's score for the side to move.
    tempo = 0 in -100..=100;

    /// Lead over beta, per ply of depth, at which a node is cut unsearched.
    reverse_futility_margin = 84 in 30..=150;
    /// Taken off that margin when the evaluation is improving.
    reverse_futility_improving = 55 in 0..=150;
    /// And when the opponent's last move made its own evaluation worse.
    reverse_futility_worsening = 20 in 0..=60;
    /// Added for each 8,192 of that move's history, and when the table's move is quiet.
    reverse_futility_history = 15 in 0..=50;
    reverse_futility_quiet = 30 in 0..=120;
    /// Added to that margin, in percent of the correction: an unsure evaluation cuts less.
    reverse_futility_doubt = 40 in 0..=150;
    /// Shortfall from alpha, per ply of depth squared, at which only captures are searched.
    razor_margin = 280 in 150..=600;
    /// Lead over beta needed to try a null move, less the next for each ply of depth.
    null_margin = 180 in 0..=400;
    null_margin_per_ply = 12 in 0..=30;
    /// A null move's search is shorter by this, and by a third of the depth.
    null_reduction = 4608 in 3072..=7168;
    /// Lead over beta that takes another ply off the null move's search.
    null_lead_per_ply = 200 in 100..=400;
    /// Lead over beta that a capture must hold in a shallow search to cut the node.
    probcut_margin = 230 in 120..=400;
    probcut_improving = 55 in 0..=120;
    /// Lead over beta at which a table score from a shallower search cuts the node.
    table_cut_margin = 380 in 200..=600;

    /// Quiet moves are skipped after 3 + depth² moves, times this percentage.
    late_moves = 100 in 50..=200;
    /// Shortfall from alpha at which quiet moves are skipped: a base, and more for each ply.
    futility_base = 100 in 50..=350;
    futility_per_ply = 105 in 50..=200;
    /// Added to that, in percent of the correction.
    futility_doubt = 50 in 0..=150;
    /// The same for captures that lose their exchange.
    capture_futility_base = 60 in 0..=300;
    capture_futility_per_ply = 130 in 50..=250;
    /// Bad history, per ply of depth, at which a quiet move is skipped.
    history_prune = 3250 in 1000..=7000;
    /// History that counts as a ply of depth when pruning.
    history_per_prune_ply = 7000 in 3000..=16000;
    /// Material that a capture may lose per ply, and a quiet move per ply squared.
    noisy_loss = 100 in 40..=180;
    quiet_loss = 20 in 5..=50;
    /// In quiescence: what a capture may gain beyond its victim, and what it may lose.
    quiesce_futility = 160 in 80..=400;
    quiesce_loss = 70 in 0..=150;
    /// What taking a piece does for the evaluation, in percent of its value in an exchange.
    quiesce_victim = 200 in 100..=300;

    /// In 16ths per ply: how far all other moves must fall short of the table's.
    singular_margin = 16 in 6..=40;
    /// Further shortfalls that extend by two plies, and a quiet move by three.
    double_margin = 15 in 0..=60;
    triple_margin = 110 in 30..=250;
    /// Both are this much larger on the principal variation.
    extension_margin_on_pv = 200 in 50..=400;
    /// Shortfall of the evaluation from alpha at which a shallow node's table move is extended.
    lone_move_margin = 40 in 0..=160;

    /// A late move's reduction is the base plus the slope times ln(depth) × ln(move number).
    reduction_base = 700 in 0..=1600;
    reduction_slope = 410 in 250..=600;
    reduce_noisy_less = 900 in 0..=2000;
    reduce_off_pv = 620 in 0..=1800;
    reduce_cut_node = 1600 in 500..=2600;
    reduce_not_improving = 650 in 0..=1500;
    reduce_noisy_table_move = 950 in 0..=1800;
    reduce_cutting_child = 900 in 0..=1800;
    /// At a cut node that has no table move.
    reduce_unguided_cut = 600 in 0..=1500;
    reduce_was_pv_less = 600 in 0..=2200;
    /// Less again there if the table's score beats alpha, and if its search was deep enough.
    reduce_hopeful_less = 600 in 0..=1200;
    reduce_settled_less = 750 in 0..=1500;
    reduce_check_less = 950 in 0..=1800;
    /// For each 8,192 of history.
    reduce_quiet_history = 850 in 300..=1800;
    reduce_noisy_history = 700 in 0..=1800;
    /// For each unit, up to 128, by which the evaluation is short of alpha, for a quiet move.
    reduce_shortfall = 2 in 0..=8;
    /// For each unit of correction.
    reduce_correction = 5 in 0..=14;
    /// Lead over the best score at which a reduced move is searched again a ply deeper.
    deeper_margin = 50 in 15..=120;
    /// Lead under which it is searched again a ply shallower.
    shallower_margin = 10 in 0..=30;
    /// Loss of evaluation by a reduced move at which its search loses another ply.
    hindsight_margin = 100 in 30..=250;

    /// History changes grow by this much a ply, up to a cap.
    bonus_per_ply = 280 in 100..=450;
    bonus_cap = 2400 in 1200..=3600;
    penalty_per_ply = 280 in 100..=600;
    penalty_cap = 1400 in 600..=3000;
    /// Percent of the penalty that each later move is spared.
    penalty_fade = 3 in 0..=10;
    /// Percent of the butterfly history that is kept from one search to the next.
    history_kept = 80 in 40..=100;
    /// Percent of a bonus that the opponent's move earns when no reply is good enough.
    unrefuted_share = 50 in 0..=150;
    /// More, for each sign that the move was a surprise, and the fall in score that is such a sign.
    unrefuted_surprise = 45 in 0..=120;
    surprise_margin = 90 in 30..=200;
    /// What the opponent's capture earns when no reply is good enough.
    unrefuted_capture = 500 in 0..=1500;
    /// Percent of a penalty for an early move of the opponent's when a reply is good enough.
    refuted_share = 50 in 0..=150;
    /// History for each unit by which a quiet move changed the evaluation.
    eval_feedback = 6 in 0..=16;
    /// Ordering bonus for a safe check, and for leaving (not entering) a cheaper piece's attack.
    check_order = 8000 in 0..=20000;
    escape_order = 8000 in 0..=20000;

    /// How fast corrections are learned, in 128ths of the error for each ply of depth.
    correction_rate = 16 in 6..=40;
    /// What a full correction entry adds to the evaluation.
    pawn_correction = 80 in 20..=180;
    piece_correction = 70 in 20..=180;
    minor_correction = 55 in 0..=160;
    move_correction = 70 in 20..=180;

    /// The clock is spread over this many moves.
    moves_ahead = 25 in 14..=36;
    /// The rest are percentages. The soft limit, of an even share of the time.
    soft_time = 70 in 40..=100;
    increment_share = 60 in 40..=100;
    /// The hard limit, of the whole clock.
    hard_time = 65 in 35..=78;
    /// The hard limit is also at most this many soft ones.
    most_overrun = 6 in 3..=10;
    share_time_base = 250 in 200..=320;
    share_time_slope = 160 in 100..=190;
    stable_time = 72 in 50..=110;
    unstable_time = 120 in 40..=220;
    /// The fall in score that would double the time, were it not capped.
    fall_time_scale = 120 in 40..=400;
}
