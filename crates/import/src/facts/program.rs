//! Whose configuration some facts are: a file, a container or a project.

/// Whose configuration a section is part of. Sections of different programs are never merged.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Program {
    /// The file's path, or that of the file that a pasted `cat` shows.
    pub path: String,
    /// The name of a service, container or connector, in a file that can describe several.
    /// What follows a `/` tells its parts apart, such as the files of a ConfigMap.
    pub process: Option<String>,
    /// Set where a survey has found the project that it is part of, or that it runs.
    pub project: Option<Project>,
}

impl Program {
    /// The name of the service, the connector or the ConfigMap.
    pub fn owner(&self) -> Option<&str> {
        self.process.as_ref()?.split('/').next()
    }

    /// The name of its file, which may lie in a ConfigMap.
    pub fn file_name(&self) -> &str {
        let path = self.process.as_ref().filter(|it| it.contains('/')).unwrap_or(&self.path);
        path.rsplit('/').next().unwrap_or_default()
    }

    /// Whether it is the recipe of an image, whose variables any container may override.
    pub fn is_image(&self) -> bool {
        let name = self.file_name().to_ascii_lowercase();
        name.split('.').any(|it| ["containerfile", "dockerfile"].contains(&it))
    }

    /// That name without its extension.
    pub fn stem(&self) -> &str {
        self.file_name().rsplit_once('.').map_or(self.file_name(), |(stem, _)| stem)
    }
}

#[derive(Clone, Debug, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub struct Project {
    pub root: String,
    /// For an application that gives itself none.
    pub name: String,
}

/// A Compose service, a Kubernetes container or a ConfigMap, with what may show its project.
#[derive(Clone, Default)]
pub struct ContainerRef {
    pub name: String,
    pub image: Option<String>,
    /// The folders of its Dockerfile and of its build's context.
    pub built_from: Option<[String; 2]>,
    /// Its variables are for Kafka, and it is none of the tools that run beside the brokers.
    pub is_client: bool,
}
