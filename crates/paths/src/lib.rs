//! Which folders and files of a repository are looked at, by their names alone.
//!
//! Paths start at the folder that is checked, and have `/` between their parts.

pub use highwater_scenario::limits::Limit;

const SMALLER: &str = "Check a folder further down, or exclude some paths in highwater.toml.";
/// These three count the files that are [wanted](wants).
pub const FILES: Limit = Limit::new(250_000, "source and configuration files", SMALLER);
pub const BYTES: Limit = Limit::new(2 << 30, "bytes of source and configuration", SMALLER);
pub const FILE_BYTES: Limit =
    Limit::new(16 << 20, "bytes in a file", "Split the file, or exclude it in highwater.toml.");

/// No one's own code lies in a folder with one of these names.
#[rustfmt::skip]
const NEVER: &[&str] = &[
    ".buildkite", ".cache", ".circleci", ".git", ".gitea", ".github", ".gitlab", ".gradle", ".hg",
    ".idea", ".m2", ".mvn", ".mypy_cache", ".next", ".nox", ".nuxt", ".pytest_cache", ".svn",
    ".terraform", ".terragrunt-cache", ".tox", ".venv", ".vscode", ".yarn", "__mocks__",
    "__pycache__", "__tests__", "bower_components", "dist-packages", "node_modules",
    "site-packages", "testdata", "venv",
];
/// Build output, dependencies and documentation, unless the name is that of a package or a service.
#[rustfmt::skip]
const NOT_SOURCE: &[&str] = &[
    "_build", "build", "coverage", "dist", "doc", "docs", "obj", "out", "target", "third_party",
    "vendor",
];
#[rustfmt::skip]
const TESTS: &[&str] = &[
    "cypress", "e2e", "fixtures", "integration-test", "integrationtest", "mocks", "spec", "test",
    "testfixtures", "tests",
];
/// A folder directly in one of these is a package or a service, whatever it is called.
const OF_SOURCES: &[&str] = &["app", "apps", "cmd", "lib", "packages", "services", "src"];
/// A folder directly in one of these is a program, unless it is plainly for tests.
const OF_SERVICES: &[&str] = &["apps", "cmd", "microservices", "packages", "services"];
/// A folder directly in one of these is an environment, even if it is called `test`.
pub const OF_ENVIRONMENTS: &[&str] = &["clusters", "environments", "envs", "overlays", "stages"];

/// False for dependencies, build output, tests, documentation and the folders of tools.
pub fn enters(folder: &str) -> bool {
    let folder = folder.to_ascii_lowercase();
    let names: Vec<&str> = folder.split('/').collect();
    (0..names.len()).all(|index| enters_last(&names[..index], names[index]))
}

fn enters_last(above: &[&str], name: &str) -> bool {
    let parent = above.last().copied().unwrap_or_default();
    if NEVER.contains(&name) {
        return false;
    }
    if above.windows(2).any(|it| it == ["src", "main"]) || OF_ENVIRONMENTS.contains(&parent) {
        return true;
    }
    let is_package =
        OF_SOURCES.contains(&parent) || above.iter().any(|it| ["internal", "pkg"].contains(it));
    // A folder called `app` is as often a whole project, with its own output.
    let is_output = ["build", "dist", "target"].contains(&name) && ["app", "lib"].contains(&parent);
    let is_service = OF_SERVICES.contains(&parent);
    let is_tests = TESTS.contains(&name)
        && (!is_service || ["e2e", "test", "tests"].contains(&name))
        || [".tests", "-tests", "_tests", ".unittests", ".integrationtests"]
            .iter()
            .any(|it| name.ends_with(it))
        || (parent, name) == ("src", "it");
    let is_binaries = parent == "bin" && ["debug", "main", "release"].contains(&name);
    !(is_tests
        || is_binaries
        || is_output
        || NOT_SOURCE.contains(&name) && !is_package && !is_service)
}

#[rustfmt::skip]
const SOURCE: &[&str] = &[
    "c", "cc", "cjs", "clj", "cpp", "cs", "erl", "ex", "exs", "go", "groovy", "java", "js", "kt",
    "mjs", "php", "py", "rb", "rs", "scala", "ts",
];
#[rustfmt::skip]
const CONFIGURATION: &[&str] = &[
    "bash", "cfg", "conf", "csproj", "env", "gradle", "hcl", "ini", "j2", "json", "kts",
    "properties", "sbt", "sh", "sql", "tf", "tfvars", "toml", "txt", "yaml", "yml",
];
/// The ends of the names of tests, of what tools write, and of samples that nothing reads.
#[rustfmt::skip]
const UNWANTED_ENDS: &[&str] = &[
    "-lock.json", "-lock.yaml", ".d.ts", ".dist", ".example", ".lock.hcl", ".lock.json", ".min.js",
    ".pb.go", ".sample", ".schema.json", ".template", "_pb2.py", "_spec.rb", "_test.exs", "_test.go",
    "_test.py", "_test.rb", "example.env", "sample.env",
];
/// The starts of the names of tools' own files.
#[rustfmt::skip]
const UNWANTED_STARTS: &[&str] = &[
    ".gitlab-ci", ".golangci", ".pre-commit", ".travis", "asyncapi", "azure-pipelines",
    "bitbucket-pipelines", "changelog", "conftest.py", "highwater.toml", "highwater-baseline",
    "license", "mkdocs", "npm-shrinkwrap", "openapi", "readme", "swagger", "tsconfig",
];

/// Whether, by its name alone, the file may say something of Kafka.
pub fn wants(file: &str) -> bool {
    let name = base_name(file);
    let extension = name.rsplit_once('.').map_or("", |it| it.1);
    let is_test = name.starts_with("test_") && extension == "py"
        || is_source(file) && [".spec.", ".test.", "-spec."].iter().any(|it| name.contains(it));
    // A program may have a module called `changelog` or `license`.
    let is_tools = (!is_source(file) || name == "conftest.py")
        && UNWANTED_STARTS.iter().any(|it| name.starts_with(it));
    if is_template(file) {
        return !is_tools;
    }
    if is_test || is_tools || UNWANTED_ENDS.iter().any(|it| name.ends_with(it)) {
        return false;
    }
    SOURCE.contains(&extension)
        || CONFIGURATION.contains(&extension)
        || is_manifest(file)
        || may_be_script(file)
        || is_windows_script(file)
        || ["kustomization", "makefile"].contains(&name.as_str())
        || name.starts_with(".env.")
        || extension == "xml" && ["kafka", "log4j", "logback"].iter().any(|it| name.contains(it))
}

#[rustfmt::skip]
const TEMPLATES: &[&str] = &[
    ".cue", ".gotmpl", ".jsonnet", ".libsonnet", ".nomad", ".tftpl", ".tmpl", ".tpl",
    ".yaml.template", ".yml.template",
];

/// Whether a tool makes configuration of the file. It is not read, but may have to be listed.
pub fn is_template(file: &str) -> bool {
    let name = base_name(file);
    TEMPLATES.iter().any(|it| name.ends_with(it))
}

/// Whether a file with no extension has the place or the name of a script that creates topics.
pub fn may_be_script(file: &str) -> bool {
    let (name, folder) = (base_name(file), file.rsplit('/').nth(1).unwrap_or_default());
    !name.contains('.')
        && (["script", "scripts"].contains(&folder) || name.contains("topic"))
        && !is_manifest(file)
        && !["kustomization", "makefile"].contains(&name.as_str())
}

/// Whether the file is a batch file or a PowerShell script.
pub fn is_windows_script(file: &str) -> bool {
    let name = base_name(file);
    [".bat", ".cmd", ".ps1"].iter().any(|it| name.ends_with(it))
}

/// Whether the file is a program's source.
pub fn is_source(file: &str) -> bool {
    base_name(file).rsplit_once('.').is_some_and(|it| SOURCE.contains(&it.1))
}

#[rustfmt::skip]
const MANIFESTS: &[&str] = &[
    "build.gradle", "build.gradle.kts", "build.sbt", "cargo.toml", "composer.json", "gemfile",
    "go.mod", "mix.exs", "package.json", "pipfile", "pom.xml", "pyproject.toml", "setup.py",
];

/// Whether the file says how a project is built.
pub fn is_manifest(file: &str) -> bool {
    let name = base_name(file);
    MANIFESTS.contains(&name.as_str())
        || name.ends_with(".csproj")
        || name.starts_with("requirements") && [".in", ".txt"].iter().any(|it| name.ends_with(it))
        || is_image(file)
}

/// Whether the file is the recipe of a container's image.
pub fn is_image(file: &str) -> bool {
    let name = base_name(file);
    !name.ends_with(".dockerignore")
        && !is_source(file)
        && name.split('.').any(|it| ["containerfile", "dockerfile"].contains(&it))
}

fn base_name(file: &str) -> String {
    file.rsplit('/').next().unwrap_or_default().to_ascii_lowercase()
}
