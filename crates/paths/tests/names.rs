//! Which names are looked at.

use highwater_paths::{enters, wants};

#[test]
fn dependencies_output_and_tests_are_not_entered() {
    for folder in [
        ".git",
        ".github/workflows",
        "app/build",
        "docs",
        "apps/e2e",
        "services/tests",
        "services/till/spec",
        "services/till/target/classes",
        "services/till/src/test",
        "src/Till.Tests",
        "src/Till/bin/Debug",
        "src/main/frontend/node_modules",
        "src/web/dist",
        "vendor",
    ] {
        assert!(!enters(folder), "{folder}");
    }
}

#[test]
fn a_package_a_service_or_an_environment_may_have_any_name() {
    for folder in [
        "",
        "bin",
        "deploy/overlays/test",
        "internal/ads/target",
        "packages/fixtures",
        "services/spec",
        "services/vendor",
        "src/build",
        "till/src/main/java/com/shop/build",
        "till/src/main/java/com/shop/test/target",
    ] {
        assert!(enters(folder), "{folder}");
    }
}

#[test]
fn source_and_configuration_are_wanted_and_tests_and_prose_are_not() {
    let wanted = ".env a/.env.prod Dockerfile.prod go.mod pom.xml cluster/kafka-topics.txt \
        changelog.go application-test.yml server.properties.j2 prod.tfvars";
    for file in wanted.split_whitespace() {
        assert!(wants(file), "{file}");
    }
    let unwanted = "README.md README.txt .env.example package-lock.json go.sum kafka_test.go \
        test_kafka.py kafka.spec.ts highwater.toml .gitlab-ci.yml logo.png";
    for file in unwanted.split_whitespace() {
        assert!(!wants(file), "{file}");
    }
}
