//! `kouprey datagen` and `kouprey train`, with Kouprey as its own teacher.

use crate::support::run;

#[test]
fn data_is_made_and_learned_from_and_both_resume() {
    let folder = tempfile::tempdir().unwrap();
    let (data, network) = (folder.path().join("data"), folder.path().join("new.nnue"));
    let (data, network) = (data.to_str().unwrap(), network.to_str().unwrap());
    let datagen = || {
        run(
            &[
                "datagen",
                data,
                "--teacher",
                env!("CARGO_BIN_EXE_kouprey"),
                "--shards",
                "3",
                "--games",
                "20",
                "--player",
                "classical",
            ],
            "",
        )
        .out
    };
    assert!(datagen().split(' ').next().unwrap().parse::<u32>().unwrap() > 500);
    assert_eq!(datagen(), "0 new labels\n");

    let train = |steps, output: &str| {
        run(&["train", data, "--output", output, "--steps", steps, "--batch", "16"], "")
    };
    let loss = |line: String| line.split("loss ").nth(1).unwrap()[..8].parse::<f64>().unwrap();
    assert!(loss(train("120", network).out) < loss(train("10", &format!("{network}.short")).out));
    assert!(kouprey::Network::load(network).is_ok());
    assert_eq!(train("120", network).out, "", "nothing is left to do");
    assert!(train("121", network).err.contains("other settings"));
}
