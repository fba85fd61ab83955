//! `kouprey datagen` and `kouprey train`, with Kouprey as a UCI teacher, and with a made-up teacher's
//! file.

use std::fs;

use tempfile::TempDir;

use crate::support::run;

fn path(folder: &TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().into()
}

fn number_after(text: &str, marker: &str) -> f64 {
    let rest = text.rsplit_once(marker).unwrap_or_else(|| panic!("no {marker:?} in {text:?}")).1;
    rest[..8].parse().unwrap()
}

/// A file in the teacher's format whose only knowledge is that a pawn is worth a lot.
fn teachers_file() -> Vec<u8> {
    let packed = |bytes: &[u8]| {
        [b"COMPRESSED_LEB128", &(bytes.len() as u32).to_le_bytes()[..], bytes].concat()
    };
    // 8,064 in two bytes for our pawns, which are the first 64 rows of each king bucket.
    let material =
        (0..22_528).flat_map(|row| [if row % 704 < 64 { &[0x80, 0x3f][..] } else { &[0] }; 8]);
    let layers = vec![0; 8 * (4 + 16 * (4 + 3072) + 32 * (4 + 32) + 4 + 32)];
    [
        [0x7af3_2f20_u32, 0x1c10_20f2, 0, 0].map(u32::to_le_bytes).concat(),
        packed(&[0; 3072]),
        packed(&vec![0; 22_528 * 3072]),
        packed(&material.collect::<Vec<_>>().concat()),
        layers,
    ]
    .concat()
}

#[test]
fn a_uci_teacher_labels_shards_and_datagen_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let (data, kouprey) = (path(&folder, "data"), env!("CARGO_BIN_EXE_kouprey"));
    let datagen = |player, shards| {
        let teacher = ["datagen", &data, "--teacher", kouprey, "--games", "12"];
        run(&[&teacher[..], &["--player", player, "--shards", shards]].concat(), "").out
    };
    for (player, shards) in [("classical", "1"), ("embedded", "2")] {
        let labels: u32 = datagen(player, shards).split(' ').next().unwrap().parse().unwrap();
        assert!(labels > 100, "{labels}");
    }
    assert_eq!(datagen("embedded", "2"), "0 new labels\n");
}

/// Kouprey 0.1.0 made the shard, as its own teacher.
#[test]
fn a_released_shard_is_learned_from_and_training_resumes() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["kept out.shard", "learned.shard"] {
        fs::write(path(&folder, name), include_bytes!("released.shard")).unwrap();
    }
    let (data, network) = (path(&folder, ""), path(&folder, "new.nnue"));
    let train = |steps, output: &str| {
        run(&["train", &data, "--output", output, "--steps", steps, "--rate", "0.1"], "")
    };
    let (short, long) = (train("1", &path(&folder, "short")).out, train("16", &network).out);
    assert!(long.starts_with("step 16 on 443 labels"), "{long}");
    assert!(
        number_after(&long, "validation ") < 0.7 * number_after(&short, "validation "),
        "{short}{long}"
    );
    assert!(kouprey::Network::load(&network).is_ok());
    let again = train("16", &network);
    assert_eq!((again.status, again.out.as_str()), (0, ""), "nothing is left to do");
    assert!(train("17", &network).err.contains("other settings"));
}

#[test]
fn training_by_the_clock_learns_from_a_teachers_file_and_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let (teacher, network) = (path(&folder, "teacher.nnue"), path(&folder, "new.nnue"));
    fs::write(&teacher, teachers_file()).unwrap();
    let train = |minutes: f64| {
        let (minutes, files) =
            (minutes.to_string(), ["train", "--teacher", &teacher, "--output", &network]);
        run(
            &[&files[..], &["--minutes", &minutes, "--batch", "64", "--start", "random"]].concat(),
            "",
        )
    };
    // The time includes starting up, so a slow machine is given more until it has learned something.
    let (mut minutes, mut first) = (0.05, None);
    let last = loop {
        let lines = train(minutes).out;
        assert_eq!(lines.starts_with("0.0 minutes: in searches"), first.is_none(), "{lines}");
        first.get_or_insert_with(|| fs::read(&network).unwrap());
        if lines.contains(" labels, loss ") && number_after(&lines, "loss ") > 0.0 && minutes > 0.05
        {
            break fs::read(&network).unwrap();
        }
        minutes *= 2.0;
        assert!(minutes < 4.0, "{lines}");
    };
    assert!(Some(&last) != first.as_ref() && kouprey::Network::from_bytes(&last).is_ok());
    let again = train(minutes);
    assert_eq!((again.status, again.out.as_str()), (0, ""), "nothing is left to do");

    let data = path(&folder, "data");
    let made =
        run(&["datagen", &data, "--teacher", &teacher, "--shards", "1", "--games", "10"], "");
    assert!(made.out.split(' ').next().unwrap().parse::<u32>().unwrap() > 100, "{}", made.out);
}

#[test]
fn a_damaged_or_foreign_teachers_file_is_refused_with_the_reason() {
    let (folder, sound) = (tempfile::tempdir().unwrap(), teachers_file());
    let (teacher, network) = (path(&folder, "teacher.nnue"), path(&folder, "new.nnue"));
    let changed = |at: usize, byte: u8| [&sound[..at], &[byte], &sound[at + 1..10_000]].concat();
    for (bytes, reason) in [
        (Vec::new(), "it is not a Stockfish network"),
        (b"KOUPNNUE".to_vec(), "it is not a Stockfish network"),
        (changed(4, 0), "another shape"),
        (changed(11, 0xff), "damaged, in its header"),
        (changed(100, 0x80), "damaged, in its biases"),
        (sound[..10_000].to_vec(), "damaged, in its input weights"),
        (sound[..sound.len() - 1].to_vec(), "damaged, in its layers"),
    ] {
        fs::write(&teacher, bytes).unwrap();
        let refusal =
            run(&["train", "--teacher", &teacher, "--minutes", "1", "--output", &network], "");
        assert!(
            refusal.status != 0 && refusal.err.contains("teacher.nnue: it is "),
            "{}",
            refusal.err
        );
        assert!(refusal.err.contains(reason), "{}", refusal.err);
    }
}
