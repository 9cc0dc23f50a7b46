package io.tidings.sql;

import java.sql.SQLException;

/** Something to do on the database. Outside the application's transaction it may be rolled back and run again. */
interface IWork<T> {
    T run(Session session) throws SQLException;
}
