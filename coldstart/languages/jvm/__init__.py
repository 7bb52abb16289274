"""Java, Kotlin, Scala and Groovy, and the Gradle scripts that are written in them."""
